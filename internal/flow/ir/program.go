package ir

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// The sizes of functions, in instructions.
const (
	SmallFunction = 60  // up to here nothing is left out to save time
	LargeFunction = 200 // from here on a summary is less exact
)

// A Program is one package in SSA form, with what has been worked out about its code.
type Program struct {
	SSA   *ssa.Package
	Funcs []*ssa.Function // the declared functions and the initializer, without their literals

	Units       []*ssa.Function                         // the functions, and the literals that do not run in place
	Callers     map[*ssa.Function][]ssa.CallInstruction // the static calls, those of an instance under its generic function
	Selectors   map[*types.Var][]*ssa.Function          // the units that select each field of the package
	FieldOwners map[*types.Var]types.Type               // of the fields that have a step

	standard   func(*types.Package) bool
	stores     map[location]stores
	bodies     map[*ssa.Function]*Body
	families   map[*ssa.Function]*Family
	fieldSteps map[*types.Var]*summary.Step
	cFields    map[*types.Var]bool
	supplies   map[types.Object]supply
	targets    map[types.Object]Targets
	methods    map[string][]*ssa.Function // by name
	exposed    map[types.Object]bool
}

// New indexes the functions of a package. standard reports whether a package is part of the standard library.
func New(pkg *ssa.Package, funcs []*ssa.Function, standard func(*types.Package) bool) *Program {
	p := &Program{
		SSA: pkg, Funcs: funcs, standard: standard,
		Callers: map[*ssa.Function][]ssa.CallInstruction{}, Selectors: map[*types.Var][]*ssa.Function{},
		FieldOwners: map[*types.Var]types.Type{}, stores: map[location]stores{},
		bodies: map[*ssa.Function]*Body{}, families: map[*ssa.Function]*Family{}, fieldSteps: map[*types.Var]*summary.Step{},
		supplies: map[types.Object]supply{}, targets: map[types.Object]Targets{}, methods: map[string][]*ssa.Function{},
	}
	for _, fn := range funcs {
		if fn.Signature.Recv() != nil {
			p.methods[fn.Name()] = append(p.methods[fn.Name()], fn)
		}
		if cgo.Name(fn.Name()) == "" && !cgo.IsGlue(fn.Name()) && len(fn.Blocks) > 0 {
			p.index(fn, fn)
		}
	}
	return p
}

// DropBody frees what has been worked out about the code of fn. It is made again if it is asked for.
func (p *Program) DropBody(fn *ssa.Function) { delete(p.bodies, fn) }

// IsStandard reports whether pkg is part of the standard library. So is nil, the package of error.Error.
func (p *Program) IsStandard(pkg *types.Package) bool { return pkg == nil || p.standard(pkg) }

// InTest reports whether fn is written in a _test.go file.
func (p *Program) InTest(fn *ssa.Function) bool {
	return strings.HasSuffix(p.SSA.Prog.Fset.Position(fn.Pos()).Filename, "_test.go")
}

// EndsProcess reports whether leaving fn that way ends the process, which then gives back all that it holds.
func (p *Program) EndsProcess(fn *ssa.Function, way summary.Way) bool {
	if fn.Parent() != nil || fn.Signature.Recv() != nil {
		return false
	}
	switch name := fn.Name(); {
	case name == "main":
		return p.SSA.Pkg.Name() == "main"
	case name == "TestMain":
		return p.InTest(fn)
	case name == "init", strings.HasPrefix(name, "init#"):
		return way == summary.Panics // no caller can recover it
	}
	return false
}
