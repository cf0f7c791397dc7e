package follow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// makeCarriers makes a carrier of each result of c that is of the pair's carrier
// type or, like a request, has a field of it. A result that existed before is left alone.
func (f *Follower) makeCarriers(b state.Branch, c *state.Call) {
	if f.site.Pair.Carrier == "" {
		return
	}
	for i, result := range b.Results {
		result = result.Identity()
		isNew := result.Kind == term.Symbol && !result.Rooted() && !slices.Contains(c.Args, result)
		if isNew && canCarry(c.Signature().Results().At(i).Type(), f.site.Pair.Carrier) {
			result.Carried = b.S.Ob.Handle
		}
	}
}

func canCarry(t types.Type, carrier string) bool {
	is := func(t types.Type) bool { return types.TypeString(types.Unalias(t), nil) == carrier }
	if fields, ok := ir.Pointee(t).Underlying().(*types.Struct); ok {
		for f := range fields.Fields() {
			if is(f.Type()) {
				return true
			}
		}
	}
	return is(t)
}

// passCarrier follows the handle into the results of a call that is given it or a
// carrier, as context.WithTimeout is. A call that acquires puts its own handle there.
func (f *Follower) passCarrier(b state.Branch, c *state.Call) {
	if f.site.Pair.Carrier == "" || b.S.Ob.Count == 0 || f.acquiresSamePair(c) {
		return
	}
	if slices.ContainsFunc(c.Args, func(arg *term.Term) bool { return b.S.Carries(arg) || b.S.IsHandle(arg) }) {
		f.makeCarriers(b, c)
	}
}

func (f *Follower) acquiresSamePair(c *state.Call) bool {
	instr, ok := c.Instr.(ssa.CallInstruction)
	return ok && slices.ContainsFunc(f.Model.CallSites(instr), func(st *model.Site) bool { return st.Pair == f.site.Pair })
}

// Returning hands the handle over if a carrier outlives the function.
// Callers drop the results that come with an error.
func (f *Follower) Returning(s *state.State, results []*term.Term) {
	if f.site.Pair.Carrier == "" || s.Ob.Count == 0 {
		return
	}
	if i := ir.ErrorIndex(f.Fn.Signature); i >= 0 && !s.Admits(results[i], summary.False) {
		results = nil
	}
	// If the handle itself goes to the callers, they are told that they owe it.
	isResult := func(h effects.Holding) bool { return h.At.Root == summary.Result && len(h.At.Path) == 0 }
	if len(f.Effects.Holdings(s, results, s.Carries)) > 0 && !slices.ContainsFunc(f.Effects.Holdings(s, results, s.IsHandle), isResult) {
		f.HandOver(s, false)
	}
}
