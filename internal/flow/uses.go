package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// isDead reports whether the handle has surely had its last release.
func (f *Follower) isDead(s *state) bool {
	ob := &s.ob
	return !f.site.keyed && ob.released != nil && ob.count == 0 && !ob.vague && !ob.taken
}

// Accessed checks a load or store through a pointer.
func (f *Follower) Accessed(s *state, instr ssa.Instruction, address *term) {
	// An object that closes itself stays readable. Memory that goes back to C or to a pool does not.
	if f.isDead(s) && address.object() == s.ob.handle && (f.site.callee.c != "" || !s.ob.byMethod && f.site.pair.Uses == nil && f.site.op != nil) {
		f.Misuse(s, &call{instr: instr}, finding.UseAfterRelease, AlreadyReleased)
	}
}

// checkResults notes a return of memory from C that is already released, unless it comes with an error.
func (f *Follower) checkResults(s *state, at ssa.Instruction, results []*term) {
	if !f.isDead(s) || f.site.callee.c == "" || s.panicked != nil {
		return
	}
	sig := f.fn.Signature
	if last := len(results) - 1; last > 0 && (isError(sig.Results().At(last).Type()) && s.admits(results[last], summary.NonZero()) ||
		isBool(sig.Results().At(last).Type()) && s.admits(results[last], isFalse)) {
		return
	}
	for i, result := range results {
		if result.object() == s.ob.handle && isNilable(sig.Results().At(i).Type()) {
			f.Misuse(s, &call{instr: at}, finding.UseAfterRelease, AlreadyReleased)
		}
	}
}

// checkUses checks the arguments that a call needs to be live.
func (f *Follower) checkUses(s *state, c *call) {
	if c.callee == nil || !f.isDead(s) || c.callee.has(rules.Release) && f.site.pair.Uses == nil {
		return
	}
	uses := f.pkg.summaryOf(c.callee).Uses
	for i := range c.args {
		if c.needsLive(i, uses) && f.isUse(s, c, i) {
			f.Misuse(s, c, finding.UseAfterRelease, AlreadyReleased)
		}
	}
}

// isUse reports whether argument i is the handle, and the call is one that its pair forbids after the release.
func (f *Follower) isUse(s *state, c *call, i int) bool {
	pair, arg := f.site.pair, c.args[i]
	if i == 0 && c.isMethod() {
		// A release that is listed needs a live handle although the pair says "repeat".
		needsLive := slices.Contains(pair.Uses, c.callee.method) || pair.Uses == nil && !f.counts("."+c.callee.method)
		return needsLive && f.designates(s, arg, ".") == surely
	}
	if arg.object() != s.ob.handle && arg.identity() != s.ob.handle || f.releasesHandle(s, c) {
		return false
	}
	if pair.Uses == nil {
		return true
	}
	if c.source(i) == nil {
		return false
	}
	iface, ok := c.source(i).Type().Underlying().(*types.Interface)
	return ok && iface.NumMethods() > 0 && slices.Contains(pair.Uses, iface.Method(0).Name())
}
