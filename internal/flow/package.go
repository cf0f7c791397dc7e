package flow

import (
	"fmt"
	"go/token"
	"go/types"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// An Input is what the analysis of one package needs.
type Input struct {
	SSA   *ssa.Package
	Funcs []*ssa.Function // the declared functions and the initializer, without their literals
	Rules *rules.Set

	// Level returns the panic level for findings at pos. MaxLevel is the highest anywhere.
	Level    func(pos token.Pos) rules.Level
	MaxLevel rules.Level

	// Imported returns the summary of another package's function, or nil.
	Imported func(*types.Func) *summary.Function
	// Standard reports whether a package is part of the standard library.
	Standard func(*types.Package) bool
	// OtherRules reports whether a package was analysed under another rule file.
	OtherRules func(*types.Package) bool
	// Callable, if not nil, reports whether an importer can call a function, and so needs its summary.
	Callable func(*types.Func) bool
	// SummariesOnly says that only the obligations which a summary needs are judged.
	SummariesOnly bool
	// Examine, if not nil, picks the only functions to judge. Their verdicts have [Evidence].
	Examine func(*ssa.Function) bool
}

// An Output is the result for one package.
type Output struct {
	Verdicts  []Verdict
	Summaries map[*types.Func]*summary.Function // as importers need them
	Faults    []Fault
	Steps     int
}

// A Fault is a panic of the analysis itself. The function's obligations are not judged.
type Fault struct {
	Func    *ssa.Function
	Message string
}

// A Package is the state of the analysis of one package.
type Package struct {
	in                   Input
	out                  Output
	ssa                  *ssa.Package
	rules                *rules.Set
	steps                int
	explorer             *Explorer
	funcs                []*ssa.Function
	standard, otherRules func(*types.Package) bool
	importedSummary      func(*types.Func) *summary.Function
	maxLevel             rules.Level
	listsExits           bool

	functions map[*ssa.Function]*function
	reader    *function                           // the one whose summary is being computed
	unsettled []*function                         // in the order in which they were first asked for
	acquires  map[*ssa.Function][]summary.Acquire // of the functions that are checked
	fields    fieldIndex

	units      []*ssa.Function // the functions, and the literals that do not run in place
	callers    map[*ssa.Function][]ssa.CallInstruction
	selectors  map[*types.Var][]*ssa.Function // the units that select each field of the package
	users      map[*types.Var][]*ssa.Function
	buffered   map[string]bool    // the fields and globals that are given a buffered channel
	reassigned map[ssa.Value]bool // the globals that are assigned outside the initializer

	send, receive *callee

	bodies      map[*ssa.Function]*body
	families    map[*ssa.Function]*family
	byFunction  map[*ssa.Function]*callee
	byObject    map[calleeKey]*callee
	byCall      map[*ssa.CallCommon]*callee
	imported    map[*types.Func]*summary.Function
	fieldSteps  map[*types.Var]*summary.Step
	fieldOwners map[*types.Var]types.Type
	cFields     map[*types.Var]bool
	releasable  map[types.Type]bool
	handleTypes map[types.Type]*rules.Pair
}

// Analyze judges the obligations of a package, and summarizes the functions that
// importers can call. It summarizes another function only if one of those needs it.
func Analyze(in Input) Output {
	p := newPackage(in)
	for _, fn := range in.Funcs {
		if cgo.Name(fn.Name()) == "" && !cgo.IsGlue(fn.Name()) && len(fn.Blocks) > 0 {
			p.index(fn, fn)
		}
	}
	// The summaries come first, so that they do not depend on what else is judged.
	if in.Callable != nil {
		p.export()
	}
	for _, fn := range p.units {
		if in.Examine == nil && !in.SummariesOnly || in.Examine != nil && in.Examine(fn) {
			p.check(fn)
		}
	}
	p.out.Steps = p.steps
	return p.out
}

func newPackage(in Input) *Package {
	p := &Package{
		funcs: in.Funcs, standard: in.Standard, otherRules: in.OtherRules, importedSummary: in.Imported, maxLevel: in.MaxLevel, listsExits: in.Examine == nil && !in.SummariesOnly,
		in: in, ssa: in.SSA, rules: in.Rules,
		out:       Output{Summaries: map[*types.Func]*summary.Function{}},
		functions: map[*ssa.Function]*function{}, acquires: map[*ssa.Function][]summary.Acquire{},
		fields:  fieldIndex{pkg: in.SSA.Pkg, fates: map[*types.Var][]fate{}},
		callers: map[*ssa.Function][]ssa.CallInstruction{}, selectors: map[*types.Var][]*ssa.Function{},
		users: map[*types.Var][]*ssa.Function{}, buffered: map[string]bool{}, reassigned: map[ssa.Value]bool{},
		bodies: map[*ssa.Function]*body{}, families: map[*ssa.Function]*family{},
		byFunction: map[*ssa.Function]*callee{}, byObject: map[calleeKey]*callee{}, byCall: map[*ssa.CallCommon]*callee{},
		imported:   map[*types.Func]*summary.Function{},
		fieldSteps: map[*types.Var]*summary.Step{}, fieldOwners: map[*types.Var]types.Type{},
		releasable: map[types.Type]bool{}, handleTypes: map[types.Type]*rules.Pair{},
	}
	p.explorer = newExplorer(p, in.Level, in.Examine != nil)
	p.send, p.receive = p.channelCallee("chan.send"), p.channelCallee("chan.recv")
	return p
}

// contain runs work, and turns a panic in it into a fault of fn.
func (p *Package) contain(fn *ssa.Function, work func()) {
	defer func() {
		if v := recover(); v != nil && !slices.ContainsFunc(p.out.Faults, func(f Fault) bool { return f.Func == fn }) {
			p.out.Faults = append(p.out.Faults, Fault{fn, fmt.Sprintf("%v\n%s", v, innermostFrames(debug.Stack()))})
		}
	}()
	work()
}

// innermostFrames cuts a stack trace down to the first frames below the panic, without their addresses.
func innermostFrames(stack []byte) string {
	_, below, _ := strings.Cut(string(stack), "\npanic(")
	var frames []string
	for line := range strings.Lines(below) {
		if place, ok := strings.CutPrefix(line, "\t"); ok && len(frames) < 7 {
			place, _, _ = strings.Cut(strings.TrimSpace(place), " ")
			frames = append(frames, "\t"+place[strings.LastIndexByte(place, '/')+1:])
		}
	}
	return strings.Join(frames, "\n")
}

func (p *Package) isStandard(pkg *types.Package) bool { return pkg == nil || p.standard(pkg) }

// panicsKnown reports whether a callee's summary lists all its panics. Those of the standard library list none.
func (p *Package) panicsKnown(c *callee) bool {
	if c.obj == nil {
		return !p.isStandard(p.ssa.Pkg)
	}
	return !p.isStandard(c.obj.Pkg())
}

func (p *Package) hadOtherRules(c *callee) bool {
	return c.obj != nil && c.obj.Pkg() != p.ssa.Pkg && !p.isStandard(c.obj.Pkg()) && p.otherRules(c.obj.Pkg())
}

// summaryLevel returns the level up to which summaries list panics. Those of the standard library list none.
func (p *Package) summaryLevel() rules.Level {
	if p.isStandard(p.ssa.Pkg) {
		return rules.None
	}
	return p.maxLevel
}

func (p *Package) inTest(fn *ssa.Function) bool {
	return strings.HasSuffix(p.ssa.Prog.Fset.Position(fn.Pos()).Filename, "_test.go")
}

// endsProcess reports whether leaving fn that way ends the process.
func (p *Package) endsProcess(fn *ssa.Function, way summary.Way) bool {
	if fn.Parent() != nil || fn.Signature.Recv() != nil {
		return false
	}
	name := fn.Name()
	return name == "main" && p.ssa.Pkg.Name() == "main" || name == "TestMain" && p.inTest(fn) ||
		way == summary.Panics && (name == "init" || strings.HasPrefix(name, "init#"))
}
