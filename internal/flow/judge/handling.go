package judge

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/verdict"
)

// weighExits notes the panics that are among the debts, and the returns that are meant to keep the handle.
func (j *judgement) weighExits(debts []debt) {
	e := j.Usage
	j.verdict.Usage = e
	if e == nil {
		return
	}
	for _, d := range debts {
		if d.Panicked != nil {
			e.Unwinds = ir.AppendNew(e.Unwinds, d.Panicked.At)
		}
	}
	for _, o := range j.Outcomes {
		if !isReturn(o) || !isUnreleased(o) {
			continue
		}
		switch {
		case slices.ContainsFunc(debts, func(d debt) bool { return d.Outcome == o && d.why == verdict.Exit }):
			if len(o.Holdings) > 0 && !j.Site.Keyed {
				e.Keeps = ir.AppendNew(e.Keeps, o.At)
			}
		case len(o.Holdings) > 0 && !j.Goal.IsLock(), len(o.Doubts) == 0 && j.isOwed(o):
			e.Keeps = ir.AppendNew(e.Keeps, o.At)
		}
	}
}

// addHandling gives each report the [verdict.Handling] of its handle.
func (j *judgement) addHandling() {
	if len(j.verdict.Reports) == 0 {
		return
	}
	h := j.Handling
	h.HandsOver = h.HandsOver || len(j.yields) > 0
	h.Commits = h.Commits || j.Over // not every path was seen
	for _, o := range j.Outcomes {
		if o.Check != "" || o.Ob.Count == 0 || len(o.Doubts) > 0 {
			continue
		}
		isLost := o.Panicked == nil && len(o.Holdings) == 0
		if len(o.Ob.Loans) > 0 || o.Ob.Unknown != "" {
			h.Commits = true // out of sight
		} else if isLost && model.HasEffects(j.Site.Pair) && !mayFail(j.Fn, o) {
			h.LeaksOnSuccess = true
		}
	}
	for i := range j.verdict.Reports {
		r := &j.verdict.Reports[i]
		at := verdict.InSource(r.At)
		h.InLoop = j.ir.LoopAround(at, ir.AnyLoop) != nil || ir.IsLoopBody(at.Parent())
		r.Handling = h
	}
}
