package exits

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// guarded returns the caller's value that a condition is about, or nil, and the SSA value by which it can be tracked, or nil.
func (r *Returner) guarded(b state.Branch, c *state.Call, cond summary.Cond) (*term.Term, ssa.Value) {
	switch {
	case cond.Root == summary.Recovered:
		return r.Terms.Boolean(c.Role == state.Deferred && b.S.Top().Unwinding != nil && b.S.Top().Unwinding.Way == summary.Panics), nil
	case cond.Root == summary.Result && cond.Index < len(b.Results):
		return b.Results[cond.Index], nil
	case cond.Root != summary.Param || cond.Index >= len(c.Args):
		return nil, nil
	case cond.Field != "":
		if r.Goal.IsOwed() {
			r.Work.Watch(cond.Field)
		}
		params := c.Callee.Params()
		if cond.Index >= len(params) || c.Args[cond.Index].Kind == term.Constant && ir.IsNilable(params[cond.Index]) {
			return nil, nil
		}
		return r.Heap.FieldOf(b.S, c.Args[cond.Index], params[cond.Index], cond.Field), c.Source(cond.Index)
	case cond.Len:
		return r.Terms.LengthOf(c.Args[cond.Index]), c.Source(cond.Index)
	}
	return c.Args[cond.Index], c.Source(cond.Index)
}

// Guard constrains a branch to meet a guard of the callee, and reports whether it can go on, be it in doubt.
func (r *Returner) Guard(b state.Branch, c *state.Call, guard summary.Guard) bool {
	doubts := len(b.S.Doubts)
	for _, cond := range guard {
		t, v := r.guarded(b, c, cond)
		if t == nil || r.Require(b.S, t, cond.Range, v) {
			continue
		}
		// A result can be one of the arguments. If that is in doubt, so is the contradiction of the result.
		followsFromDoubt := cond.Root == summary.Result && len(b.S.Doubts) != doubts
		if !followsFromDoubt {
			return false
		}
	}
	return true
}

// Fits reports whether each condition of a guard agrees with what is known. It constrains nothing.
func (r *Returner) Fits(b state.Branch, c *state.Call, guard summary.Guard) bool {
	return !slices.ContainsFunc(guard, func(cond summary.Cond) bool {
		t, _ := r.guarded(b, c, cond)
		return t != nil && !b.S.Admits(t, cond.Range)
	})
}

// Require constrains t, the value of v, to a range, and reports whether the path can go on. Past a contradiction it can,
// in doubt, unless no state that was merged away could differ: v is tracked, or t tests the acquire. If v is nil,
// no later round could settle the doubt, and the path ends too.
func (r *Returner) Require(s *state.State, t *term.Term, in summary.Range, v ssa.Value) bool {
	if s.Constrain(t, in) {
		return true
	}
	if v == nil || t.TestsAcquire() || r.Work.Tracked.Covers(v) {
		return false
	}
	s.Doubts = append(s.Doubts, v)
	if !r.Goal.IsOwed() {
		// A summary may keep the path, and must not say that "if err != nil { return err }" returns nil.
		s.Overrule(t, in)
	}
	return true
}
