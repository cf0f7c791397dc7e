package judge

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/internal/report/finding"
)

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
