package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// isExcused reports whether the path fails a test, and so owes only the locks that other tests can share.
func (j *judgement) isExcused(o *outcome) bool {
	if !j.pkg.inTest(j.fn) {
		return false
	}
	// A panic ends the test binary.
	return o.way == summary.Panics || o.check != "" && o.panicked != nil && o.panicked.way == summary.Panics ||
		(o.failedTest || o.way == summary.Goexits) && (!j.goal.isLock() || j.site.pair.Owed != rules.Always || isVariable(o.ob.handle.object()))
}

// isExpectedToPanic reports whether the acquire is a call whose result is
// dropped, in a literal that a test passes on, as to assert.Panics.
func (j *judgement) isExpectedToPanic() bool {
	call, ok := j.site.instr.(*ssa.Call)
	if !ok || !isDropped(call) || j.site.keyed || j.fn.Signature.Params().Len() > 0 || !j.pkg.inTest(j.fn) {
		return false
	}
	return slices.ContainsFunc(j.pkg.family(j.fn).uses[j.fn], func(use ssa.Instruction) bool {
		_, converted := use.(*ssa.ChangeType)
		passed, isCall := use.(*ssa.Call)
		return converted || isCall && passed.Call.StaticCallee() != j.fn && len(passed.Call.Args) > 1
	})
}

// isDropped reports whether nothing reads any result of a call.
func isDropped(call *ssa.Call) bool {
	return !slices.ContainsFunc(referrers(call), func(use ssa.Instruction) bool {
		result, ok := use.(*ssa.Extract)
		return !ok || len(referrers(result)) > 0
	})
}

// isExpectedToFail reports whether a test drops the handle and passes the error on to be examined.
func (j *judgement) isExpectedToFail() bool {
	call, ok := j.site.instr.(*ssa.Call)
	if !ok || !j.pkg.inTest(j.fn) || j.site.keyed {
		return false
	}
	examined := false
	for _, use := range referrers(call) {
		result, ok := use.(*ssa.Extract)
		if !ok || !isError(result.Type()) && len(referrers(result)) > 0 {
			return false
		}
		examined = examined || len(referrers(result)) > 0 && !slices.ContainsFunc(referrers(result), func(use ssa.Instruction) bool {
			test, ok := use.(*ssa.BinOp)
			return ok && isConstant(test.Y) && slices.ContainsFunc(referrers(test), func(use ssa.Instruction) bool {
				_, ok := use.(*ssa.If)
				return ok
			})
		})
	}
	return examined
}

// assertsOnStatus reports whether a call can fail the test because the acquire
// succeeded: it is given the acquire's nil error, and that is not known to please it.
func (r *run) assertsOnStatus(s *state, c *call, sum *summary.Function) bool {
	return slices.ContainsFunc(c.args, func(t *term) bool { return t.pinned && t.typ != nil && isError(t.typ) }) &&
		slices.ContainsFunc(sum.Exits, func(e summary.Exit) bool { return e.FailsTest && r.fits(branch{s: s}, c, e.Guard) })
}
