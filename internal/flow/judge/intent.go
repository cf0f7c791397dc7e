package judge

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/rules"
)

// recordsHolding reports whether the function sets a field that some releaser tests before it releases.
func (j *judgement) recordsHolding(lock model.LockID) bool {
	if lock.Name == "" || !j.Goal.IsLock() {
		return false
	}
	written := j.IR.Family(j.Fn).Named
	for _, fn := range j.Owners.Releasers(lock, j.Site.Pair) {
		for instr := range j.Model.Summaries.Local(fn).Locks[lock].Releases {
			for b := instr.Block().Idom(); b != nil; b = b.Idom() {
				if test, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If); ok && ir.IsBool(test.Cond.Type()) && ir.ValueName(test.Cond) != "" && len(written[ir.ValueName(test.Cond)]) > 0 {
					return true
				}
			}
		}
	}
	return false
}

// callersRelease reports whether every caller of fn is in sight, and does something with its results although it fails.
func (jd *Judge) callersRelease(fn *ssa.Function, depth int) bool {
	const maxRelays = 3
	calls := jd.IR.Callers[fn]
	return depth < maxRelays && len(calls) > 0 && !slices.ContainsFunc(calls, func(at ssa.CallInstruction) bool {
		return !slices.ContainsFunc(usesOnFailure(at), func(use ssa.Instruction) bool {
			switch use := use.(type) {
			case *ssa.Return: // it only passes the problem on
				return jd.callersRelease(use.Parent(), depth+1)
			case *ssa.BinOp:
				return false
			case *ssa.MakeInterface:
				return jd.Model.HasRelease(use.Type())
			}
			return true
		})
	})
}

// usesOnFailure returns what a caller does with the other results where the error is, or may be, non-nil.
func usesOnFailure(at ssa.CallInstruction) []ssa.Instruction {
	if at.Value() == nil {
		return nil
	}
	var success *ssa.BasicBlock
	var others []ssa.Instruction
	for _, use := range ir.Referrers(at.Value()) {
		result, ok := use.(*ssa.Extract)
		if !ok {
			continue
		}
		if !ir.IsError(result.Type()) {
			others = append(others, ir.Referrers(result)...)
			continue
		}
		if test, ok := at.Block().Instrs[len(at.Block().Instrs)-1].(*ssa.If); ok {
			for i, succ := range at.Block().Succs {
				if testsFailure(verdict.Event{Instr: test, Taken: i != 0}) {
					success = succ
				}
			}
		}
	}
	return slices.DeleteFunc(others, func(use ssa.Instruction) bool {
		_, isStore := use.(*ssa.Store)
		return success != nil && (isStore || success.Dominates(use.Block()))
	})
}

// mayFail reports whether an outcome is not plainly a success.
func mayFail(fn *ssa.Function, o *interp.Outcome) bool {
	if model.IsFailure(fn.Signature, o.Guard) {
		return true
	}
	// A function with no error to return gives up by returning early.
	if ir.ErrorIndex(fn.Signature) < 0 {
		return slices.ContainsFunc(o.Trace.Events(), func(e verdict.Event) bool { return e.Kind == verdict.Branch && testsFailure(e) })
	}
	return false
}

// testsFailure reports whether a branch is the one on which an error is not nil.
func testsFailure(e verdict.Event) bool {
	test, ok := e.Instr.(*ssa.If).Cond.(*ssa.BinOp)
	return ok && ir.IsError(test.X.Type()) && ir.IsConstant(test.Y) && e.Taken == (test.Op == token.NEQ)
}

// lessIntended removes the debts on which a function means to return holding a
// lock or a count, and passes those to its callers.
func (j *judgement) lessIntended(debts []debt) []debt {
	var held []*interp.Outcome
	for _, d := range debts {
		if d.Way == summary.Returns && d.why == verdict.Exit && d.Panicked == nil {
			held = append(held, d.Outcome)
		}
	}
	if j.Site.Pair.Shared && !j.Owns && len(debts) > 0 && belongsElsewhere(debts[0].Ob.Handle) {
		// One release undoes every acquire, and it is due from whoever made the handle.
		j.assume(assumption.CallerReleases)
		if debts[0].Ob.Handle.Rooted() {
			j.yields = append(j.yields, held...)
		}
		return nil
	}
	if len(held) == 0 {
		return debts
	}
	handle := held[0].Ob.Handle
	if j.recordsHolding(held[0].Ob.Lock) {
		j.undecided("a field records whether it is held")
		return nil
	}
	intended := j.intended(held)
	if len(intended) > 0 && !j.Owners.DeclaresAcquire(j.Fn) {
		j.assume(assumption.CallerReleases)
	}
	switch {
	case len(intended) == 0 || j.Goal.IsSignal():
	case !handle.Rooted() && intended[0].InResult == nil:
		j.undecided("the function returns holding it, and callers cannot name it")
	default:
		j.yields = append(j.yields, intended...)
	}
	return slices.DeleteFunc(debts, func(d debt) bool { return slices.Contains(intended, d.Outcome) })
}

// belongsElsewhere reports whether a handle is an input, or part of an object that the function did not make.
func belongsElsewhere(handle *term.Term) bool {
	return handle.Rooted() || handle.Unbox().IsPath() && !handle.Object().Local
}

// intended returns the outcomes of held that a caller can tell from those that
// release, if there is evidence that the caller is to release.
func (j *judgement) intended(held []*interp.Outcome) []*interp.Outcome {
	if j.Owners.DeclaresAcquire(j.Fn) {
		return held
	}
	byCaller := j.Owners.CallerReleases(j.Fn, held[0].Ob.Lock, j.Site.Pair)
	if !byCaller && !j.hasOtherEvidence(held[0]) {
		return nil
	}
	fails := func(o *interp.Outcome) bool { return model.IsFailure(j.Fn.Signature, o.Guard) }
	var settled []*interp.Outcome
	for _, o := range j.Outcomes {
		if o.Check == "" && o.Reason == verdict.Exit && o.Way == summary.Returns && o.Panicked == nil && !o.Ob.Failed && len(o.Doubts) == 0 &&
			(o.Ob.Count == 0 || len(o.Holdings) > 0 && !j.Goal.IsLock()) {
			settled = append(settled, o)
		}
	}
	return slices.DeleteFunc(slices.Clone(held), func(o *interp.Outcome) bool {
		if len(settled) == 0 {
			return fails(o) && !byCaller && slices.ContainsFunc(held, func(other *interp.Outcome) bool { return !fails(other) }) && ir.ErrorIndex(j.Fn.Signature) >= 0
		}
		return fails(o) && !byCaller || slices.ContainsFunc(settled, func(other *interp.Outcome) bool {
			return other.Guard.Overlaps(o.Guard) || !byCaller && !fails(other) && !returnsNil(j.Fn, other)
		})
	})
}

// returnsNil reports whether an outcome says "not found" with a first result that is zero.
func returnsNil(fn *ssa.Function, o *interp.Outcome) bool {
	return ir.ErrorIndex(fn.Signature) != 0 && o.Guard.Of(summary.Result, 0).IsZero()
}

func (j *judgement) hasOtherEvidence(o *interp.Outcome) bool {
	handle, pair := o.Ob.Handle, j.Site.Pair
	switch {
	case o.Ob.Lock.Name != "" && j.Owners.HasReleaser(o.Ob.Lock, pair, j.Fn):
		return true
	case j.Goal.IsLock() && j.Owners.ReturnsGuard(j.Fn, pair):
		return true
	case j.Releases:
		return false
	case pair.Kind == rules.Resource:
		return !handle.Object().Local // a binding of the acquire
	case pair.Kind == rules.Refcount && (handle.Depth > 0 || !handle.Rooted() && isUsedOnce(handle.Origin)):
		return true // it retains on behalf of an owner
	}
	return o.Ob.Lock.Name == "" && !handle.Object().Local && j.doesNothingElse()
}

func isUsedOnce(v ssa.Value) bool { return v == nil || len(ir.Referrers(v)) <= 1 }

// doesNothingElse reports whether the acquire is the function's only call or store.
func (j *judgement) doesNothingElse() bool {
	for _, b := range j.Fn.Blocks {
		for _, instr := range b.Instrs {
			switch instr := instr.(type) {
			case *ssa.Store, *ssa.MapUpdate, *ssa.Go, *ssa.Send, *ssa.Defer:
				return false
			case *ssa.Call:
				if _, isBuiltin := instr.Call.Value.(*ssa.Builtin); !isBuiltin && instr != j.Site.Instr {
					return false
				}
			}
		}
	}
	return true
}
