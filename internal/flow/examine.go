package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/summary"
)

// Evidence says what all the paths of a function do with one handle. A [Report]
// shows one path; a fix must be right on every one.
type Evidence struct {
	Releases []Release
	// HandOvers give the handle to a new owner before the function returns.
	HandOvers []ssa.Instruction
	// Leaks are the returns that lose the handle. Keeps are those after which
	// it is meant to live on. A return can be in both.
	Leaks, Keeps []ssa.Instruction
	// Conditional says that the acquire can return without a handle.
	Conditional bool
}

// A Release is an instruction that releases the handle on some path.
type Release struct {
	At ssa.Instruction
	// Unchecked says that a second release on its path would not be reported.
	Unchecked bool
}

func (p *Package) newEvidence(q question) *Evidence {
	if p.in.Examine == nil || q.site == nil || q.site.callback != nil {
		return nil
	}
	if q.site.op != nil {
		return &Evidence{Conditional: q.site.op.OK != nil}
	}
	e := new(Evidence)
	for _, yield := range q.site.acquire.Cases {
		e.Conditional = e.Conditional || slices.ContainsFunc(yield.Guard, func(c summary.Cond) bool {
			return c.Root == summary.Result && (c.Range.Has(0) || q.site.acquire.On != nil)
		})
	}
	return e
}

func (e *Evidence) released(ob *obligation, at ssa.Instruction, key string) {
	switch {
	case e == nil || ob.reacquired:
	case key == summary.Take:
		e.HandOvers = with(e.HandOvers, at)
	default:
		e.Releases = with(e.Releases, Release{at, ob.vague})
	}
}

func (e *Evidence) handedOver(s *state) {
	if f := s.top(); e != nil {
		e.HandOvers = with(e.HandOvers, s.written(f.block.Instrs[max(f.next-1, 0)]))
	}
}

// exitKey keeps apart the outcomes of different exits, which are otherwise merged.
func (e *Evidence) exitKey(at ssa.Instruction) uint64 {
	if e == nil {
		return 0
	}
	return uint64(at.Pos())
}

// weighExits sorts the returns that are reached with the handle by whether they are among the debts.
func (j *judgement) weighExits(debts []debt) {
	e := j.evidence
	if j.verdict.Evidence = e; e == nil {
		return
	}
	for _, o := range j.outcomes {
		if o.check != "" || o.reason != Exit || o.way != summary.Returns || o.ob.count == 0 || o.ob.reacquired {
			continue
		}
		switch {
		case slices.ContainsFunc(debts, func(d debt) bool { return d.outcome == o && d.why == Exit }):
			e.Leaks = with(e.Leaks, o.at)
			if len(o.holdings) > 0 && !j.site.keyed {
				e.Keeps = with(e.Keeps, o.at)
			}
		case len(o.holdings) > 0 && !j.isLock(), len(o.doubts) == 0 && j.isOwed(o):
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
