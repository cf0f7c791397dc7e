package follow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// passStatus applies a call that is given the code or error with which the acquire
// succeeded, and whose summary does not say what it makes of that. It is taken
// to turn it into an error, which it returns or stores: so that error is nil.
func (f *follower) passStatus(b state.Branch, c *state.Call) {
	if b.S.Ob.Count == 0 || c.Common == nil {
		return
	}
	i := slices.IndexFunc(c.Args, func(t *term.Term) bool {
		if !t.FromAcquire || t == b.S.Ob.Handle || t.Type == nil {
			return false
		}
		isStatus := ir.IsInteger(t.Type) || ir.IsError(t.Type) && !c.IsResolved()
		return isStatus && b.S.RangeOf(t).Lo == b.S.RangeOf(t).Hi
	})
	testsIt := func(e summary.Exit) bool { return !e.Guard.Of(summary.Param, i).IsAny() }
	if i < 0 || slices.ContainsFunc(f.Model.SummaryOf(c.Callee).Exits, testsIt) {
		return
	}
	if result := ir.ErrorIndex(c.Signature()); result >= 0 {
		f.Assume(b.S, assumption.StatusIsSuccess)
		b.S.Constrain(b.Results[result], summary.False)
		return
	}
	if status, _, _ := state.StatusOf(b, c); status != nil && !c.IsResolved() {
		b.S.Ob.Unknown = "a call that cannot be resolved says whether it was acquired"
	}
	if !c.IsMethod() || c.Callee.Abstract {
		return
	}
	recv := c.Callee.Sig.Recv().Type()
	for _, step := range f.IR.ErrorFields(recv) {
		if ir.Pointee(recv) != recv && f.First.WritesOf(c.Callee).Has(step.Name) {
			f.Assume(b.S, assumption.StatusIsSuccess)
			f.Heap.Write(b.S, term.AddressOf(c.Args[0], step, nil), f.Terms.Constant(0))
		}
	}
}

// assumeFound takes the trailing bool to be true where a call first yields the handle out of a container, as for a map.
func (f *follower) assumeFound(b state.Branch, c *state.Call) {
	s, n := b.S, len(b.Results)
	isLookup := s.Ob.Count > 0 && n > 1 && ir.IsBool(c.Signature().Results().At(n-1).Type())
	if !isLookup || s.Ob.Found {
		return
	}
	if s.Reaches(b.Results[0]) && !slices.ContainsFunc(c.Args, s.IsHandle) {
		if s.Admits(b.Results[n-1], summary.False) {
			f.Assume(s, assumption.LookupSucceeds)
		}
		s.Ob.Found = s.Constrain(b.Results[n-1], summary.NonZero())
	}
}
