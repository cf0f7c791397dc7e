package judge

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// judgeMisuse reports each wrong release or use that is on a path whose conditions agree.
func (j *judgement) judgeMisuse() {
	for _, o := range j.Outcomes {
		switch {
		case o.Check == "" || len(o.Doubts) > 0 || j.isExcused(o):
		case o.Check == finding.UseAfterRelease && j.Site.Pair.Uses != nil && j.ir.InTest(j.Fn):
			// Tests check that a closed handle gives an error.
		case o.Check == finding.DoubleAcquire && (j.ir.InTest(j.Fn) || j.startsGoroutineBefore(o.At)):
			// A test that blocked itself would not pass, so it means to.
		case o.Reason == verdict.NotAcquired && j.Site.Pair.Owed != rules.Always:
			// Such a count may be another acquire's to give back.
		default:
			j.report(o, o.Check, o.Reason)
		}
	}
}

// explainsLeak reports whether r is of a wrong release that was meant for the handle. The leak is then the same fault.
func explainsLeak(r verdict.Report) bool {
	return r.Check == finding.WrongRelease && r.Reason != verdict.NotAcquired
}

// startsGoroutineBefore reports whether a go statement lies between the acquire and a second one. It may unlock, as for a latch.
func (j *judgement) startsGoroutineBefore(second ssa.Instruction) bool {
	return slices.ContainsFunc(second.Parent().Blocks, func(b *ssa.BasicBlock) bool {
		return slices.ContainsFunc(b.Instrs, func(instr ssa.Instruction) bool {
			_, isGo := instr.(*ssa.Go)
			return isGo && instr.Pos() > j.Site.Instr.Pos() && instr.Pos() < second.Pos()
		})
	})
}

// judgeEarlyDefer reports a release that is deferred before anything has looked at the acquire's error, and that panics on nil:
//
//	resp, err := http.Get(url)
//	defer resp.Body.Close()
//	if err != nil { ... }
func (j *judgement) judgeEarlyDefer() {
	call, ok := j.Site.Instr.(*ssa.Call)
	if !ok || j.Site.Keyed || j.Site.Presumed || !j.yieldsNilOnFailure() {
		return
	}
	rest := call.Block().Instrs[slices.Index(call.Block().Instrs, ssa.Instruction(call)):]
	test, isTest := rest[len(rest)-1].(*ssa.If)
	if !isTest || ir.CallOf(ir.TestedError(test.Cond)) != call {
		return
	}
	for _, instr := range rest[1:] {
		switch instr := instr.(type) {
		case *ssa.Call:
			return // it may be given the error, and not return
		case *ssa.Defer:
			if recv := ir.ReceiverOf(&instr.Call); recv != nil && slices.Contains(j.Handling.Releases, ssa.Instruction(instr)) {
				callee := j.model.StaticCallee(&instr.Call)
				panics := instr.Call.IsInvoke() || ir.WholeOf(recv) != recv || j.model.SummaryOf(callee).NeedsReceiver
				if panics && ir.CallOf(ir.WholeOf(recv)) == call {
					j.verdict.Reports = append(j.verdict.Reports, verdict.Report{
						Obligation: j.verdict.Obligation, Check: finding.WrongRelease, Reason: verdict.NotAcquired, End: instr, EndCallee: callee.Name,
						Path: []verdict.Event{{Kind: verdict.Fails, Instr: call}},
					})
				}
			}
		}
	}
}

// yieldsNilOnFailure reports whether the acquire can fail with a nil first result.
func (j *judgement) yieldsNilOnFailure() bool {
	sig := j.Site.Callee.Sig
	if sig == nil || ir.ErrorIndex(sig) < 1 || !ir.IsNilable(sig.Results().At(0).Type()) {
		return false
	}
	return j.Site.Op != nil && !j.Site.Pair.Inferred || slices.ContainsFunc(j.model.SummaryOf(j.Site.Callee).Exits, func(e summary.Exit) bool {
		return e.Way == summary.Returns && model.IsFailure(sig, e.Guard) && e.Guard.Of(summary.Result, 0).IsZero()
	})
}

// dropSecondAcquires drops the reports of a lock that is taken again, if it is reported as not released. That is the cause.
func (j *judgement) dropSecondAcquires() {
	if slices.ContainsFunc(j.verdict.Reports, func(r verdict.Report) bool { return r.Check == finding.Leak }) {
		j.verdict.Reports = slices.DeleteFunc(j.verdict.Reports, func(r verdict.Report) bool { return r.Check == finding.DoubleAcquire })
	}
}
