package follow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// isDead reports whether the handle has surely had its last release.
func (f *Follower) isDead(s *state.State) bool {
	ob := &s.Ob
	return !f.site.Keyed && ob.Released != nil && ob.Count == 0 && !ob.Vague && !ob.Taken
}

// Accessed checks a load or store through a pointer.
func (f *Follower) Accessed(s *state.State, instr ssa.Instruction, address *term.Term) {
	// An object that closes itself stays readable. Memory that goes back to C or to a pool does not.
	if f.isDead(s) && address.Object() == s.Ob.Handle && (f.site.Callee.CName != "" || !s.Ob.ByMethod && f.site.Pair.Uses == nil && f.site.Op != nil) {
		f.Misuse(s, &state.Call{Instr: instr}, finding.UseAfterRelease, verdict.AlreadyReleased)
	}
}

// checkResults notes a return of memory from C that is already released, unless it comes with an error.
func (f *Follower) checkResults(s *state.State, at ssa.Instruction, results []*term.Term) {
	if !f.isDead(s) || f.site.Callee.CName == "" || s.Panicked != nil {
		return
	}
	sig := f.Fn.Signature
	if last := len(results) - 1; last > 0 && (ir.IsError(sig.Results().At(last).Type()) && s.Admits(results[last], summary.NonZero()) ||
		ir.IsBool(sig.Results().At(last).Type()) && s.Admits(results[last], summary.False)) {
		return
	}
	for i, result := range results {
		if result.Object() == s.Ob.Handle && ir.IsNilable(sig.Results().At(i).Type()) {
			f.Misuse(s, &state.Call{Instr: at}, finding.UseAfterRelease, verdict.AlreadyReleased)
		}
	}
}

// checkUses checks the arguments that a call needs to be live.
func (f *Follower) checkUses(s *state.State, c *state.Call) {
	if c.Callee == nil || !f.isDead(s) || c.Callee.Has(rules.Release) && f.site.Pair.Uses == nil {
		return
	}
	uses := f.Model.SummaryOf(c.Callee).Uses
	for i := range c.Args {
		if c.NeedsLive(i, uses) && f.isUse(s, c, i) {
			f.Misuse(s, c, finding.UseAfterRelease, verdict.AlreadyReleased)
		}
	}
}

// isUse reports whether argument i is the handle, and the call is one that its pair forbids after the release.
func (f *Follower) isUse(s *state.State, c *state.Call, i int) bool {
	pair, arg := f.site.Pair, c.Args[i]
	if i == 0 && c.IsMethod() {
		// A release that is listed needs a live handle although the pair says "repeat".
		needsLive := slices.Contains(pair.Uses, c.Callee.Method) || pair.Uses == nil && !f.Counts(summary.Method(c.Callee.Method))
		return needsLive && f.Heap.Designates(s, arg, summary.AnyMethod) == memory.Surely
	}
	if arg.Object() != s.Ob.Handle && arg.Identity() != s.Ob.Handle || f.Effects.ReleasesHandle(s, c) {
		return false
	}
	if pair.Uses == nil {
		return true
	}
	if c.Source(i) == nil {
		return false
	}
	iface, ok := c.Source(i).Type().Underlying().(*types.Interface)
	return ok && iface.NumMethods() > 0 && slices.Contains(pair.Uses, iface.Method(0).Name())
}
