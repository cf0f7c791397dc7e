package gocode

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/rules"
)

// An Input is one package in SSA form, with the rules that are known without looking at it.
type Input struct {
	SSA   *ssa.Package
	Funcs []*ssa.Function // the declared ones
	Files []*ast.File
	Rules *rules.Set
	// Yields reports whether a function of another package, which no rule names, returns something that its caller owes.
	Yields func(*types.Func) bool
}

// An inference is the work on one package.
type inference struct {
	Input
	funcs    []*ssa.Function // those outside tests that have a body
	bindings map[*ssa.FreeVar]ssa.Value
	callers  map[*types.Func][]*ssa.Call
	buffered map[place]*ssa.MakeChan
	net      map[*ssa.Function][]deed
	origins  map[result]origin
	tracing  map[ssa.Value]bool // the values whose origin is being found
	releases map[*types.TypeName][]*types.Func
	acquires map[result]rules.Owed // the results that are inferred to be handles so far
	pairs    []*pair
}

// A pair is one that has been inferred. Its declarations lack what they have in common.
type pair struct {
	traits rules.Declaration
	ops    []rules.Declaration
}

func (p *pair) add(verb rules.Role, fn *types.Func, d rules.Declaration) {
	d.Verb, d.Func = verb.String(), fn.FullName()
	if !slices.ContainsFunc(p.ops, func(old rules.Declaration) bool {
		return old.Func == d.Func && old.Verb == d.Verb && old.Value == d.Value
	}) {
		p.ops = append(p.ops, d)
	}
}

// maxRounds bounds how deep owners are followed: each round finds the types that own a handle of the last.
// The engine follows deeper ones through its summaries.
const maxRounds = 4

// Infer returns the pairs of a package.
func Infer(input Input) []rules.Declaration {
	in := &inference{
		Input: input, bindings: map[*ssa.FreeVar]ssa.Value{}, callers: map[*types.Func][]*ssa.Call{},
		buffered: map[place]*ssa.MakeChan{}, origins: map[result]origin{}, acquires: map[result]rules.Owed{},
		tracing: map[ssa.Value]bool{}, releases: map[*types.TypeName][]*types.Func{},
	}
	for _, fn := range input.Funcs {
		if obj := fn.Object(); obj != nil && len(fn.Blocks) > 0 && !in.inTest(obj) && cgo.Name(fn.Name()) == "" && !cgo.IsGlue(fn.Name()) {
			in.funcs = append(in.funcs, fn)
		}
	}
	for _, fn := range append(slices.Clip(in.funcs), in.SSA.Func("init")) {
		in.index(fn)
	}
	candidates := in.candidates()
	for round, found := 0, -1; round < maxRounds && found < len(in.acquires); round++ {
		found, in.pairs, in.net = len(in.acquires), nil, map[*ssa.Function][]deed{}
		for _, c := range candidates {
			in.inferHandle(c)
		}
	}
	in.inferPools()
	in.inferLeases()
	in.inferClosures()
	in.inferCounts()
	in.inferByContract()
	return in.declarations()
}

func (in *inference) declarations() []rules.Declaration {
	var all []rules.Declaration
	for _, p := range in.pairs {
		for i, d := range p.ops {
			d.Pair, d.Inferred = p.traits.Pair, true
			if t := p.traits; i == 0 {
				d.Kind, d.ByCall, d.Repeat, d.Uses = t.Kind, t.ByCall, t.Repeat, t.Uses
				d.Owed = t.Owed
			}
			all = append(all, d)
		}
	}
	return all
}

// newPair starts a pair that is named after something of the package, with a number if the name is taken.
func (in *inference) newPair(name string, owed rules.Owed) *pair {
	base := in.SSA.Pkg.Path() + "." + name
	p := &pair{traits: rules.Declaration{Pair: base, Owed: owed.String(), Repeat: true, Uses: "none"}}
	isTaken := func(other *pair) bool { return other.traits.Pair == p.traits.Pair }
	for n := 2; slices.ContainsFunc(in.pairs, isTaken) || in.Rules.Pair(p.traits.Pair) != nil; n++ {
		p.traits.Pair = fmt.Sprint(base, "-", n)
	}
	in.pairs = append(in.pairs, p)
	return p
}

func (in *inference) inTest(obj types.Object) bool {
	file := in.SSA.Prog.Fset.File(obj.Pos())
	return file != nil && strings.HasSuffix(file.Name(), "_test.go")
}

// index notes the calls, the captured variables and the buffered channels of fn and its literals.
func (in *inference) index(fn *ssa.Function) {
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
func (in *inference) match(fn *types.Func) rules.Match {
	if name := cgo.Name(fn.Name()); name != "" {
		return in.Rules.Lookup(rules.Callee{C: name, Sig: cgo.Signature(fn.Name(), fn.Signature())})
	}
	return in.Rules.Lookup(rules.Callee{Func: fn, Sig: fn.Signature()})
}

// isRuled reports whether a written rule gives a function of the package a role.
func (in *inference) isRuled(fn *types.Func) bool {
	return fn.Pkg() == in.SSA.Pkg && in.Rules.Names(fn)
}
