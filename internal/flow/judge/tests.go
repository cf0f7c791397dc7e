package judge

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// isExcused reports whether the path fails a test, and so owes only the locks that other tests can share.
func (j *judgement) isExcused(o *interp.Outcome) bool {
	if !j.IR.InTest(j.Fn) {
		return false
	}
	// A panic ends the test binary.
	return o.Way == summary.Panics || o.Check != "" && o.Panicked != nil && o.Panicked.Way == summary.Panics ||
		(o.FailedTest || o.Way == summary.Goexits) && (!j.Goal.IsLock() || j.Site.Pair.Owed != rules.Always || term.IsVariable(o.Ob.Handle.Object()))
}

// isExpectedToPanic reports whether the acquire is a call whose result is
// dropped, in a literal that a test passes on, as to assert.Panics.
func (j *judgement) isExpectedToPanic() bool {
	call, ok := j.Site.Instr.(*ssa.Call)
	if !ok || !isDropped(call) || j.Site.Keyed || j.Fn.Signature.Params().Len() > 0 || !j.IR.InTest(j.Fn) {
		return false
	}
	return slices.ContainsFunc(j.IR.Family(j.Fn).Uses[j.Fn], func(use ssa.Instruction) bool {
		_, converted := use.(*ssa.ChangeType)
		passed, isCall := use.(*ssa.Call)
		return converted || isCall && passed.Call.StaticCallee() != j.Fn && len(passed.Call.Args) > 1
	})
}

// isDropped reports whether nothing reads any result of a call.
func isDropped(call *ssa.Call) bool {
	return !slices.ContainsFunc(ir.Referrers(call), func(use ssa.Instruction) bool {
		result, ok := use.(*ssa.Extract)
		return !ok || len(ir.Referrers(result)) > 0
	})
}

// isExpectedToFail reports whether a test drops the handle and passes the error on to be examined.
func (j *judgement) isExpectedToFail() bool {
	call, ok := j.Site.Instr.(*ssa.Call)
	if !ok || !j.IR.InTest(j.Fn) || j.Site.Keyed {
		return false
	}
	examined := false
	for _, use := range ir.Referrers(call) {
		result, ok := use.(*ssa.Extract)
		if !ok || !ir.IsError(result.Type()) && len(ir.Referrers(result)) > 0 {
			return false
		}
		examined = examined || len(ir.Referrers(result)) > 0 && !slices.ContainsFunc(ir.Referrers(result), func(use ssa.Instruction) bool {
			test, ok := use.(*ssa.BinOp)
			return ok && ir.IsConstant(test.Y) && slices.ContainsFunc(ir.Referrers(test), func(use ssa.Instruction) bool {
				_, ok := use.(*ssa.If)
				return ok
			})
		})
	}
	return examined
}
