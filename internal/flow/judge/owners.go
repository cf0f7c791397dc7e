package judge

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/follow"
	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/owner"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/internal/report/finding"
)

// Owners judges what the methods of the package do to the fields that own a handle. Every function must have been ruled.
// It also returns the fields that have a method which must end them, and is judged.
func (jd *Judge) Owners() (verdicts []verdict.Verdict, checked map[*types.Var]bool) {
	checked = map[*types.Var]bool{}
	for _, owned := range slices.Clone(jd.owners.Owned) {
		endings := jd.owners.EndingsOf(owned)
		for _, e := range endings {
			if e.IsFinal {
				verdicts, checked[owned.Field] = append(verdicts, jd.judgeEnding(e, owned)), true
			}
		}
		if len(endings) == 0 || owned.IsShared || jd.owners.GivesOut(owned.Field) {
			continue
		}
		for _, fn := range jd.owners.MethodsThatSelect(owned.Field) {
			if endings[0].Place.Has(summary.Element) {
				verdicts = append(verdicts, jd.judgeEntries(fn, endings[0], owned.Field)...)
			} else if stores := owner.StoresTo(fn, owned.Field); len(stores) > 0 && owned.IsBorn {
				verdicts = append(verdicts, jd.judgeReplacement(stores[0], endings[0], owned.Field))
			}
		}
	}
	return verdicts, checked
}

// followHeld runs a method for the handle that an ending finds in the receiver.
func (jd *Judge) followHeld(at ssa.Instruction, e owner.Ending, field *types.Var) *judgement {
	st := &model.Site{Instr: at, Callee: new(model.Callee), Pair: e.Pair, Held: &e.Place}
	j := &judgement{Findings: jd.explorer.Explore(follow.Question{Fn: at.Parent(), Site: st}), Judge: jd}
	j.verdict.Obligation = heldObligation(at, e, field)
	j.assume(j.Assumed)
	if j.Over {
		j.giveUp("the function is past the analysis budget")
	}
	return j
}

func heldObligation(at ssa.Instruction, e owner.Ending, field *types.Var) verdict.Obligation {
	return verdict.Obligation{Func: at.Parent(), At: at, Pair: e.Pair, Held: field}
}

// isLeftHeld reports whether a path returns with the handle neither released nor put anywhere else.
func isLeftHeld(o *interp.Outcome) bool {
	return isReturn(o) && isUnreleased(o) && len(o.Holdings) == 0
}

// judgeEnding reports a return by which a method that must end a field skips it because other work has failed:
//
//	if err := q.data.Close(); err != nil { return err }
//	return q.acks.Close()
func (jd *Judge) judgeEnding(e owner.Ending, owned *owner.Owned) verdict.Verdict {
	first := selectionIn(e.Fn, owned.Field)
	if e.Place.Has(summary.Element) {
		return jd.judgeSweep(first, e, owned.Field)
	}
	j := jd.followHeld(first, e, owned.Field)
	for _, o := range j.Outcomes {
		switch {
		case !isLeftHeld(o) || len(j.verdict.Reports) > 0:
		case !j.skipsOnFailure(o):
			j.assume(assumption.StateDecides)
		case j.isCertain(debt{Outcome: o}):
			j.report(o, finding.Leak, verdict.Skipped)
		}
	}
	return j.verdict
}

// selectionIn returns the first instruction of fn that selects a field, or else its first.
func selectionIn(fn *ssa.Function, field *types.Var) ssa.Instruction {
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			if v := ir.SelectedField(instr); v != nil && v.Origin() == field {
				return instr
			}
		}
	}
	return fn.Blocks[0].Instrs[0]
}

// skipsOnFailure reports whether the branch at which a path passes every release by is that of a failure.
func (j *judgement) skipsOnFailure(o *interp.Outcome) bool {
	leads := ir.NewBlockSet(j.Fn)
	for _, release := range j.Handling.Releases {
		if release.Parent() == j.Fn {
			leads.AddBackward(release.Block(), nil)
		}
	}
	return slices.ContainsFunc(o.Trace.Events(), func(e verdict.Event) bool {
		if e.Kind != verdict.Branch || e.Instr.Parent() != j.Fn {
			return false
		}
		taken, other := e.Instr.Block().Succs[1-hash.Bit(e.Taken)], e.Instr.Block().Succs[hash.Bit(e.Taken)]
		return !leads.Has(taken) && leads.Has(other) && j.isFailureOfWork(e)
	})
}

// isFailureOfWork reports whether a branch is the one on which a call has failed, other than one that asks after the owner's state.
func (jd *Judge) isFailureOfWork(e verdict.Event) bool {
	call := ir.CallOf(ir.TestedError(e.Instr.(*ssa.If).Cond))
	return call != nil && testsFailure(e) && !jd.model.StaticCallee(&call.Call).Rule().Failure && !jd.canRefuse(call, 0)
}

// canRefuse reports whether a call is of a function of the package that can give an error of its own, as for "already closed".
func (jd *Judge) canRefuse(call *ssa.Call, depth int) bool {
	c := jd.model.StaticCallee(&call.Call)
	isOnOwner := call.Parent().Signature.Recv() != nil && slices.Contains(call.Call.Args, ssa.Value(call.Parent().Params[0]))
	if c == nil || c.Fn == nil || !isOnOwner && ir.ReceiverOf(&call.Call) != nil && !isCaptured(ir.ReceiverOf(&call.Call)) {
		return false
	}
	i := ir.ErrorIndex(c.Sig)
	return depth > maxRelays || slices.ContainsFunc(ir.Returns(c.Fn), func(ret *ssa.Return) bool {
		v := ir.Returned(ret, i)
		if inner := ir.CallOf(v); inner != nil {
			return jd.canRefuse(inner, depth+1) || !slices.ContainsFunc(ir.Deciding(ret.Block()), testsError) && len(c.Fn.Blocks) > 1 && isMade(inner)
		}
		load, isLoad := v.(*ssa.UnOp)
		return isLoad && !ir.IsAlloc(load.X)
	})
}

// isCaptured reports whether v is read from a variable, as a receiver is that a literal captures.
func isCaptured(v ssa.Value) bool {
	load, ok := v.(*ssa.UnOp)
	return ok && ir.IsAlloc(load.X)
}

func testsError(cond ssa.Value) bool { return ir.TestedError(cond) != nil }

// isMade reports whether a call makes an error of a constant text.
func isMade(call *ssa.Call) bool { return len(call.Call.Args) > 0 && ir.IsConstant(call.Call.Args[0]) }

// judgeSweep reports a return from the loop in which a method releases the elements of a field, if a failure leads to it.
func (jd *Judge) judgeSweep(at ssa.Instruction, e owner.Ending, field *types.Var) verdict.Verdict {
	v := verdict.Verdict{Obligation: heldObligation(at, e, field), Assumed: assumption.EveryElement}
	use := jd.model.Summaries.Local(e.Fn).Locks[jd.model.LockAt(e.Place)]
	if use == nil || len(use.Releases) != 1 {
		return v
	}
	for release := range use.Releases {
		sweep := jd.ir.SweepAround(release)
		if sweep == nil || release.Parent() != e.Fn {
			return v
		}
		if !sweep.EndsEarly && sweep.RunsInEachTurn(release) && sweep.RunsInEachCall() {
			v.Assumed = 0
		}
		for _, ret := range ir.Returns(e.Fn) {
			if from := ret.Block().Preds; len(from) == 1 && from[0] != sweep.Header && sweep.Has(from[0]) && len(v.Reports) == 0 {
				branch := verdict.Event{Kind: verdict.Branch, Instr: from[0].Instrs[len(from[0].Instrs)-1], Taken: from[0].Succs[0] == ret.Block()}
				if jd.isFailureOfWork(branch) {
					path := []verdict.Event{branch, {Kind: verdict.LeavesLoop, Instr: branch.Instr}}
					v.Reports = append(v.Reports, verdict.Report{Obligation: v.Obligation, Check: finding.Leak, Reason: verdict.Skipped, End: ret, Path: path})
				}
			}
		}
	}
	return v
}

// judgeReplacement reports a store that overwrites a field which a new owner has filled, on a path that neither releases
// the old handle nor asks whether there is one.
func (jd *Judge) judgeReplacement(store *ssa.Store, e owner.Ending, field *types.Var) verdict.Verdict {
	j := jd.followHeld(store, e, field)
	for _, o := range j.Outcomes {
		switch {
		case !isLeftHeld(o) || o.Ob.Replaced == nil || len(j.verdict.Reports) > 0:
		case o.Ob.Others:
			j.assume(assumption.SameHandle)
		case asksState(o) || jd.owners.MayBePrepared(j.Fn, field):
			j.assume(assumption.StateDecides)
		case j.isCertain(debt{Outcome: o}):
			j.report(o, finding.Leak, verdict.Replaced).End = o.Ob.Replaced
		}
	}
	return j.verdict
}

// asksState reports whether a path tests anything but the error of a call before it replaces the handle.
func asksState(o *interp.Outcome) bool {
	return slices.ContainsFunc(o.Trace.Events(), func(e verdict.Event) bool {
		return e.Kind == verdict.Branch && e.Instr.Block() != o.Ob.Replaced.Block() && ir.CallOf(ir.TestedError(e.Instr.(*ssa.If).Cond)) == nil &&
			(e.Instr.Parent() != o.Ob.Replaced.Parent() || !o.Ob.Replaced.Block().Dominates(e.Instr.Block()))
	})
}
