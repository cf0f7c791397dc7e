package follow

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// acquireInCallback returns the branch on which the literal has acquired the
// handle. The callee is taken to fail when the literal does, and a status that
// the literal stores in a variable to say that all went well.
func (f *Follower) acquireInCallback(s *state.State, c *state.Call, variant int) (state.Branch, bool) {
	yield, literal := f.site.Acquire.Cases[variant], f.site.Callback.Fn.(*ssa.Function)
	inner := &state.Call{Instr: c.Instr, Callee: f.Model.CalleeOf(literal), Free: f.Values(s, f.site.Callback.Bindings)}
	b := state.Branch{S: s, Results: f.Exits.UnknownResults(c)}
	if i := ir.ErrorIndex(c.Signature()); i >= 0 {
		status := summary.False
		if n := literal.Signature.Results().Len(); n > 0 && !ir.IsBool(literal.Signature.Results().At(n-1).Type()) {
			status = yield.Guard.Of(summary.Result, n-1).Truth()
		}
		s.Constrain(b.Results[i], status)
		b.Results[i].FromAcquire = true
	}
	f.Heap.Havoc(s, c.Args, f.Model.WritesOf(c.Callee))
	if !f.begin(s, c, f.newHandle(s, c)) {
		return b, false
	}
	s.Ob.Variant = variant
	f.Assume(s, assumption.StatusIsSuccess)
	for _, i := range f.IR.Family(literal).Assigned[literal] {
		switch t := ir.Pointee(literal.FreeVars[i].Type()); {
		case ir.IsError(t) || ir.IsInteger(t):
			f.Heap.Write(s, inner.Free[i], f.Terms.Constant(0))
		case ir.IsBool(t):
			s.Ob.Unknown = "a flag that a function literal sets may say whether it was acquired"
			fallthrough
		default:
			f.Heap.HavocAt(s, inner.Free[i], nil)
		}
	}
	if n := len(b.Results); n > 0 && ir.ErrorIndex(c.Signature()) < 0 {
		s.Ob.Unknown = "the result of " + c.Name() + " may say whether it was acquired"
	}
	f.Effects.Keep(b, inner, yield.Holders[0], s.Ob.Handle)
	return b, true
}
