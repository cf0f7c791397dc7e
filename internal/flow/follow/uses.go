package follow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// A useChecker finds the uses of a handle after its release.
type useChecker struct {
	*state.Run
	effects *effects.Applier
	site    *model.Site
}

func (u *useChecker) report(s *state.State, c *state.Call) {
	u.effects.Client.Misuse(s, c, finding.UseAfterRelease, verdict.AlreadyReleased)
}

// isDead reports whether the handle has surely had its last release. A lock or a retained value lives on.
func (u *useChecker) isDead(s *state.State) bool {
	isReleased := s.Ob.Released != nil && s.Ob.Count == 0 && !s.Ob.Taken
	return isReleased && !s.Ob.Vague && !u.site.Keyed
}

// checkAccess checks a load or store through a pointer.
// An object that closes itself stays readable. Memory that goes back to C or to a pool does not.
func (u *useChecker) checkAccess(s *state.State, instr ssa.Instruction, address *term.Term) {
	if !u.isDead(s) || address.Object() != s.Ob.Handle {
		return
	}
	isPooled := !s.Ob.ByMethod && u.site.Pair.Uses == nil && u.site.Op != nil
	if isPooled || u.site.Callee.CName != "" {
		u.report(s, &state.Call{Instr: instr})
	}
}

// checkResults notes a return of memory from C that is already released, unless it comes with an error.
func (u *useChecker) checkResults(s *state.State, at ssa.Instruction, results []*term.Term) {
	if !u.isDead(s) || u.site.Callee.CName == "" || s.Panicked != nil {
		return
	}
	sig := u.Fn.Signature
	if last := len(results) - 1; last > 0 && mayBeFailure(s, results[last], sig.Results().At(last).Type()) {
		return
	}
	for i, result := range results {
		if result.Object() == s.Ob.Handle && ir.IsNilable(sig.Results().At(i).Type()) {
			u.report(s, &state.Call{Instr: at})
		}
	}
}

func mayBeFailure(s *state.State, status *term.Term, t types.Type) bool {
	if ir.IsError(t) {
		return s.Admits(status, summary.NonZero())
	}
	return ir.IsBool(t) && s.Admits(status, summary.False)
}

// checkCall checks the arguments that a call needs to be live.
func (u *useChecker) checkCall(s *state.State, c *state.Call) {
	if c.Callee == nil || !u.isDead(s) {
		return
	}
	if c.Callee.Has(rules.Release) && u.site.Pair.Uses == nil {
		return // a second release is a fault of another kind
	}
	uses := u.Model.SummaryOf(c.Callee).Uses
	for i := range c.Args {
		if c.NeedsLive(i, uses) && u.isUse(s, c, i) {
			u.report(s, c)
		}
	}
}

// isUse reports whether argument i is the handle, and the call is one that its pair forbids after the release.
func (u *useChecker) isUse(s *state.State, c *state.Call, i int) bool {
	pair, arg := u.site.Pair, c.Args[i]
	if i == 0 && c.IsMethod() {
		// A release that is listed needs a live handle although the pair says "repeat".
		needsLive := slices.Contains(pair.Uses, c.Callee.Method) || pair.Uses == nil && !u.Counts(summary.Method(c.Callee.Method))
		return needsLive && u.effects.Heap.Designates(s, arg, summary.AnyMethod) == memory.Surely
	}
	if arg.Object() != s.Ob.Handle && arg.Identity() != s.Ob.Handle || u.effects.ReleasesHandle(s, c) {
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
