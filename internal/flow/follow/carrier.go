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

// carriers tracks the values that keep a handle in use without holding it, as a context does its cancel function.
type carriers struct {
	*state.Run
	effects *effects.Applier
}

// mark makes a carrier of each result of c that is of the pair's carrier
// type or, like a request, has a field of it. A result that existed before is left alone.
func (k *carriers) mark(b state.Branch, c *state.Call) {
	if k.Goal.Pair.Carrier == "" {
		return
	}
	for i, result := range b.Results {
		result = result.Identity()
		isNew := result.Kind == term.Symbol && !result.Rooted() && !slices.Contains(c.Args, result)
		isPart := result.IsPath() && result.DerivesFrom(b.S.Ob.Handle)
		if (isNew || isPart) && canCarry(c.Signature().Results().At(i).Type(), k.Goal.Pair.Carrier) {
			result.Carried = b.S.Ob.Handle
		}
	}
}

func canCarry(t types.Type, carrier string) bool {
	is := func(t types.Type) bool { return types.TypeString(types.Unalias(t), nil) == carrier }
	if fields, ok := ir.Pointee(t).Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if is(field.Type()) {
				return true
			}
		}
	}
	return is(t)
}

// pass follows the handle into the results of a call that is given it or a
// carrier, as context.WithTimeout is. A call that acquires puts its own handle there.
func (k *carriers) pass(b state.Branch, c *state.Call) {
	if k.Goal.Pair.Carrier == "" || b.S.Ob.Count == 0 || k.acquiresSamePair(c) {
		return
	}
	if slices.ContainsFunc(c.Args, func(arg *term.Term) bool { return b.S.Carries(arg) || b.S.IsHandle(arg) }) {
		k.mark(b, c)
	}
}

func (k *carriers) acquiresSamePair(c *state.Call) bool {
	instr, ok := c.Instr.(ssa.CallInstruction)
	return ok && slices.ContainsFunc(k.Model.CallSites(instr), func(st *model.Site) bool { return st.Pair == k.Goal.Pair })
}

// outlive reports whether a carrier outlives the function, and so takes the handle along.
// Callers drop the results that come with an error.
func (k *carriers) outlive(s *state.State, results []*term.Term) bool {
	if k.Goal.Pair.Carrier == "" || s.Ob.Count == 0 {
		return false
	}
	if i := ir.ErrorIndex(k.Fn.Signature); i >= 0 && !s.Admits(results[i], summary.False) {
		results = nil
	}
	// If the handle itself goes to the callers, they are told that they owe it.
	isResult := func(h effects.Holding) bool { return h.At.Root == summary.Result && len(h.At.Path) == 0 }
	isCarried := len(k.effects.Holdings(s, results, s.Carries)) > 0
	return isCarried && !slices.ContainsFunc(k.effects.Holdings(s, results, s.IsHandle), isResult)
}
