package gocode

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/rules"
)

// A reader says what the functions of one package do, and where their results come from.
type reader struct {
	Input
	funcs    []*ssa.Function // those outside tests that have a body
	bindings map[*ssa.FreeVar]ssa.Value
	callers  map[*types.Func][]*ssa.Call
	buffered map[place]*ssa.MakeChan
	net      map[*ssa.Function][]deed
	origins  map[result]origin
	tracing  map[ssa.Value]bool    // the values whose origin is being found
	acquires map[result]rules.Owed // the results that are inferred to be handles so far
}

func newReader(input Input) *reader {
	in := &reader{
		Input: input, bindings: map[*ssa.FreeVar]ssa.Value{}, callers: map[*types.Func][]*ssa.Call{},
		buffered: map[place]*ssa.MakeChan{}, origins: map[result]origin{}, acquires: map[result]rules.Owed{},
		tracing: map[ssa.Value]bool{},
	}
	for _, fn := range input.Funcs {
		if obj := fn.Object(); obj != nil && len(fn.Blocks) > 0 && !in.inTest(obj) && cgo.Name(fn.Name()) == "" && !cgo.IsGlue(fn.Name()) {
			in.funcs = append(in.funcs, fn)
		}
	}
	for _, fn := range append(slices.Clip(in.funcs), in.SSA.Func("init")) {
		in.index(fn)
	}
	return in
}

func (in *reader) inTest(obj types.Object) bool {
	file := in.SSA.Prog.Fset.File(obj.Pos())
	return file != nil && strings.HasSuffix(file.Name(), "_test.go")
}

// index notes the calls, the captured variables and the buffered channels of fn and its literals.
func (in *reader) index(fn *ssa.Function) {
	var made []*ssa.MakeChan
	for instr := range instructions(fn) {
		switch instr := instr.(type) {
		case *ssa.MakeClosure:
			if literal := instr.Fn.(*ssa.Function); literal.Parent() != nil {
				for i, binding := range instr.Bindings {
					in.bindings[literal.FreeVars[i]] = binding
				}
			}
		case *ssa.Call:
			if callee := calleeOf(&instr.Call); callee != nil && callee.Pkg() == in.SSA.Pkg {
				in.callers[callee] = append(in.callers[callee], instr)
			}
		case *ssa.MakeChan:
			if n, isConstant := constantOf(instr.Size); !isConstant || n > 0 {
				made = append(made, instr)
			}
		}
	}
	for _, ch := range made {
		in.buffered[in.locate(ch).place] = ch
	}
	for _, literal := range fn.AnonFuncs {
		in.index(literal)
	}
}

// match returns what the rules say of a function.
func (in *reader) match(fn *types.Func) rules.Match {
	if name := cgo.Name(fn.Name()); name != "" {
		return in.Rules.Lookup(rules.Callee{C: name, Sig: cgo.Signature(fn.Name(), fn.Signature())})
	}
	return in.Rules.Lookup(rules.Callee{Func: fn, Sig: fn.Signature()})
}

// isRuled reports whether a written rule gives a function of the package a role.
func (in *reader) isRuled(fn *types.Func) bool {
	return fn.Pkg() == in.SSA.Pkg && in.Rules.Names(fn)
}
