package flow

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// isFailure reports whether a guard says that a function's trailing error is not nil, or its trailing bool false.
func isFailure(sig *types.Signature, guard summary.Guard) bool {
	last := sig.Results().Len() - 1
	if last < 0 {
		return false
	}
	known, t := guard.Of(summary.Result, last), sig.Results().At(last).Type()
	return isError(t) && !known.Has(0) || isBool(t) && known.IsZero()
}

// mayFail reports whether an outcome is not plainly a success.
func mayFail(fn *ssa.Function, o *outcome) bool {
	if isFailure(fn.Signature, o.guard) {
		return true
	}
	// A function with no error to return gives up by returning early.
	if errorIndex(fn.Signature) < 0 {
		return slices.ContainsFunc(o.trace.events(), func(e Event) bool { return e.Kind == Branch && testsFailure(e) })
	}
	return false
}

// testsFailure reports whether a branch is the one on which an error is not nil.
func testsFailure(e Event) bool {
	test, ok := e.Instr.(*ssa.If).Cond.(*ssa.BinOp)
	return ok && isError(test.X.Type()) && isConstant(test.Y) && e.Taken == (test.Op == token.NEQ)
}

// lessIntended removes the debts on which a function means to return holding a
// lock or a count, and passes those to its callers.
func (j *judgement) lessIntended(debts []debt) []debt {
	var held []*outcome
	for _, d := range debts {
		if d.way == summary.Returns && d.why == Exit && d.panicked == nil {
			held = append(held, d.outcome)
		}
	}
	if j.site.pair.Shared && !j.owns && len(debts) > 0 && belongsElsewhere(debts[0].ob.handle) {
		// One release undoes every acquire, and it is due from whoever made the handle.
		if debts[0].ob.handle.rooted() {
			j.yields = append(j.yields, held...)
		}
		return nil
	}
	if len(held) == 0 {
		return debts
	}
	handle := held[0].ob.handle
	if j.recordsHolding(held[0].ob.lock) {
		j.undecided("a field records whether it is held")
		return nil
	}
	intended := j.intended(held)
	switch {
	case len(intended) == 0 || j.goal.isSignal():
	case !handle.rooted() && intended[0].inResult == nil:
		j.undecided("the function returns holding it, and callers cannot name it")
	default:
		j.yields = append(j.yields, intended...)
	}
	return slices.DeleteFunc(debts, func(d debt) bool { return slices.Contains(intended, d.outcome) })
}

// belongsElsewhere reports whether a handle is an input, or part of an object that the function did not make.
func belongsElsewhere(handle *term) bool {
	return handle.rooted() || handle.unbox().isPath() && !handle.object().local
}

// intended returns the outcomes of held that a caller can tell from those that
// release, if there is evidence that the caller is to release.
func (j *judgement) intended(held []*outcome) []*outcome {
	if j.pkg.declaresAcquire(j.fn) {
		return held
	}
	byCaller := j.pkg.callerReleases(j.fn, held[0].ob.lock, j.site.pair)
	if !byCaller && !j.hasOtherEvidence(held[0]) {
		return nil
	}
	fails := func(o *outcome) bool { return isFailure(j.fn.Signature, o.guard) }
	var settled []*outcome
	for _, o := range j.outcomes {
		if o.check == "" && o.reason == Exit && o.way == summary.Returns && o.panicked == nil && !o.ob.failed && len(o.doubts) == 0 &&
			(o.ob.count == 0 || len(o.holdings) > 0 && !j.goal.isLock()) {
			settled = append(settled, o)
		}
	}
	return slices.DeleteFunc(slices.Clone(held), func(o *outcome) bool {
		if len(settled) == 0 {
			return fails(o) && !byCaller && slices.ContainsFunc(held, func(other *outcome) bool { return !fails(other) }) && errorIndex(j.fn.Signature) >= 0
		}
		return fails(o) && !byCaller || slices.ContainsFunc(settled, func(other *outcome) bool {
			return other.guard.Overlaps(o.guard) || !byCaller && !fails(other) && !returnsNil(j.fn, other)
		})
	})
}

// returnsNil reports whether an outcome says "not found" with a first result that is zero.
func returnsNil(fn *ssa.Function, o *outcome) bool {
	return errorIndex(fn.Signature) != 0 && o.guard.Of(summary.Result, 0).IsZero()
}

func (j *judgement) hasOtherEvidence(o *outcome) bool {
	handle, pair := o.ob.handle, j.site.pair
	switch {
	case o.ob.lock.name != "" && j.pkg.hasReleaser(o.ob.lock, pair, j.fn):
		return true
	case j.goal.isLock() && j.pkg.returnsGuard(j.fn, pair):
		return true
	case j.releases:
		return false
	case pair.Kind == rules.Resource:
		return !handle.object().local // a binding of the acquire
	case pair.Kind == rules.Refcount && (handle.depth > 0 || !handle.rooted() && isUsedOnce(handle.origin)):
		return true // it retains on behalf of an owner
	}
	return o.ob.lock.name == "" && !handle.object().local && j.doesNothingElse()
}

func isUsedOnce(v ssa.Value) bool { return v == nil || len(referrers(v)) <= 1 }

// doesNothingElse reports whether the acquire is the function's only call or store.
func (j *judgement) doesNothingElse() bool {
	for _, b := range j.fn.Blocks {
		for _, instr := range b.Instrs {
			switch instr := instr.(type) {
			case *ssa.Store, *ssa.MapUpdate, *ssa.Go, *ssa.Send, *ssa.Defer:
				return false
			case *ssa.Call:
				if _, isBuiltin := instr.Call.Value.(*ssa.Builtin); !isBuiltin && instr != j.site.instr {
					return false
				}
			}
		}
	}
	return true
}
