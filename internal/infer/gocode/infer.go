package gocode

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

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

// An inference draws the pairs of one package from what its reader has found.
type inference struct {
	*reader
	releases map[*types.TypeName][]*types.Func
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
	in := &inference{reader: newReader(input), releases: map[*types.TypeName][]*types.Func{}}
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
