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
func (r *run) isDead(s *state) bool {
	ob := &s.ob
	return r.site != nil && !r.site.keyed && ob.released != nil && ob.count == 0 && !ob.vague && !ob.taken
}

// access notes a load or store through a pointer.
func (r *run) access(s *state, instr ssa.Instruction, address *term) {
	r.log.used(address)
	// An object that closes itself stays readable. Memory that goes back to C or to a pool does not.
	if r.isDead(s) && address.object() == s.ob.handle && (r.site.callee.c != "" || !s.ob.byMethod && r.site.pair.Uses == nil && r.site.op != nil) {
		r.misuse(s, &call{instr: instr}, finding.UseAfterRelease, AlreadyReleased)
	}
}

// checkResults notes a return of memory from C that is already released, unless it comes with an error.
func (r *run) checkResults(s *state, at ssa.Instruction, results []*term) {
	if !r.isDead(s) || r.site.callee.c == "" || s.panicked != nil {
		return
	}
	sig := r.fn.Signature
	if last := len(results) - 1; last > 0 && (isError(sig.Results().At(last).Type()) && s.admits(results[last], summary.NonZero()) ||
		isBool(sig.Results().At(last).Type()) && s.admits(results[last], isFalse)) {
		return
	}
	for i, result := range results {
		if result.object() == s.ob.handle && isNilable(sig.Results().At(i).Type()) {
			r.misuse(s, &call{instr: at}, finding.UseAfterRelease, AlreadyReleased)
		}
	}
}

// checkUses notes the arguments that a call needs to be live.
func (r *run) checkUses(s *state, c *call) {
	if c.callee == nil || r.log == nil && !r.isDead(s) || c.callee.has(rules.Release) && r.site != nil && r.site.pair.Uses == nil {
		return
	}
	uses := r.pkg.summaryOf(c.callee).Uses
	for i, arg := range c.args {
		receiver := i == 0 && c.isMethod()
		if !receiver && c.callee.c == "" && (i >= 64 || uses&(1<<i) == 0) {
			continue
		}
		r.log.used(arg)
		if r.log == nil && r.isUse(s, c, i) {
			r.misuse(s, c, finding.UseAfterRelease, AlreadyReleased)
		}
	}
}

// isUse reports whether argument i is the handle, and the call is one that its pair forbids after the release.
func (r *run) isUse(s *state, c *call, i int) bool {
	pair, arg := r.site.pair, c.args[i]
	if i == 0 && c.isMethod() {
		// A release that is listed needs a live handle although the pair says "repeat".
		needsLive := slices.Contains(pair.Uses, c.callee.method) || pair.Uses == nil && !r.counts("."+c.callee.method)
		return needsLive && r.designates(s, arg, ".") == surely
	}
	if arg.object() != s.ob.handle && arg.identity() != s.ob.handle || r.releasesHandle(s, c) {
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
