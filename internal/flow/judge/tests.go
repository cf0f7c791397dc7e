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
	if !j.ir.InTest(j.Fn) {
		return false
	}
	isMisuseInPanic := o.Check != "" && o.Panicked != nil && o.Panicked.Way == summary.Panics
	if o.Way == summary.Panics || isMisuseInPanic {
		return true // a panic ends the test binary
	}
	if !o.FailedTest && o.Way != summary.Goexits {
		return false
	}
	blocksOthers := j.Goal.IsLock() && j.Site.Pair.Owed == rules.Always && !term.IsVariable(o.Ob.Handle.Object())
	return !blocksOthers
}

// acquireInTest returns the call of the site if that is in a test and makes a new handle, and otherwise nil.
func (j *judgement) acquireInTest() *ssa.Call {
	call, ok := j.Site.Instr.(*ssa.Call)
	if !ok || j.Site.Keyed || !j.ir.InTest(j.Fn) {
		return nil
	}
	return call
}

// isExpectedToPanic reports whether the acquire is a call whose result is
// dropped, in a literal that a test passes on, as to assert.Panics.
func (j *judgement) isExpectedToPanic() bool {
	call := j.acquireInTest()
	if call == nil || !isDropped(call) || j.Fn.Signature.Params().Len() > 0 {
		return false
	}
	return slices.ContainsFunc(j.ir.Family(j.Fn).Uses[j.Fn], func(use ssa.Instruction) bool {
		_, converted := use.(*ssa.ChangeType)
		passed, isCall := use.(*ssa.Call)
		isArgument := isCall && passed.Call.StaticCallee() != j.Fn && len(passed.Call.Args) > 1
		return converted || isArgument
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
	call := j.acquireInTest()
	if call == nil {
		return false
	}
	examined := false
	for _, use := range ir.Referrers(call) {
		result, ok := use.(*ssa.Extract)
		if !ok || !ir.IsError(result.Type()) && len(ir.Referrers(result)) > 0 {
			return false
		}
		uses := ir.Referrers(result)
		examined = examined || len(uses) > 0 && !slices.ContainsFunc(uses, branchesOnConstant)
	}
	return examined
}

// branchesOnConstant reports whether instr is the comparison in something like "if err != nil".
func branchesOnConstant(instr ssa.Instruction) bool {
	test, ok := instr.(*ssa.BinOp)
	return ok && ir.IsConstant(test.Y) && slices.ContainsFunc(ir.Referrers(test), func(use ssa.Instruction) bool {
		_, ok := use.(*ssa.If)
		return ok
	})
}
