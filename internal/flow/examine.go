package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// Evidence says what all the paths of a function do with one handle. A [Report]
// shows one path; a fix must be right on every one.
type Evidence struct {
	// Releases may release the handle, and HandOvers give it to a new owner before the function returns.
	Releases, HandOvers []ssa.Instruction
	// Keeps are the returns after which it is meant to live on.
	Keeps []ssa.Instruction
	// Unwinds start the panics and Goexits that lose it.
	Unwinds []ssa.Instruction
	// Yields, if no rule names the acquire, says when that returns with a handle.
	Yields []summary.Yield
	// Unsure says that what the acquire yields need not be a handle of the caller's own.
	Unsure bool
}

// newEvidence returns what a site itself tells a fix, or nil if there can be none.
func newEvidence(st *site) *Evidence {
	if st.callback != nil {
		return nil
	}
	e := &Evidence{Unsure: st.presumed}
	if a := st.acquire; a != nil {
		e.Yields, e.Unsure = a.Cases, e.Unsure || a.Maybe
	}
	return e
}

// weighExits notes the panics that are among the debts, and the returns that are meant to keep the handle.
func (j *judgement) weighExits(debts []debt) {
	e := j.evidence
	if j.verdict.Evidence = e; e == nil {
		return
	}
	for _, d := range debts {
		if d.panicked != nil {
			e.Unwinds = with(e.Unwinds, d.panicked.at)
		}
	}
	for _, o := range j.outcomes {
		if o.check != "" || o.reason != Exit || o.way != summary.Returns || o.ob.count == 0 || o.ob.reacquired {
			continue
		}
		switch {
		case slices.ContainsFunc(debts, func(d debt) bool { return d.outcome == o && d.why == Exit }):
			if len(o.holdings) > 0 && !j.site.keyed {
				e.Keeps = with(e.Keeps, o.at)
			}
		case len(o.holdings) > 0 && !j.goal.isLock(), len(o.doubts) == 0 && j.isOwed(o):
			e.Keeps = with(e.Keeps, o.at)
		}
	}
}

func with[T comparable](list []T, v T) []T {
	if slices.Contains(list, v) {
		return list
	}
	return append(list, v)
}
