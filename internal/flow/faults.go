package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// Finish records how the handle stands as a path leaves the function.
func (f *Follower) Finish(s *state, at ssa.Instruction, way summary.Way, results []*term) {
	if s.ob.handle == nil {
		return
	}
	f.checkResults(s, at, results)
	o := f.exitOutcome(s, at, way, results)
	if f.evidence != nil {
		o.key = mix(o.key, uint64(at.Pos())) // a fix needs each exit
	}
	if s.ob.count > 0 {
		f.noteHolders(s, o, results)
		if f.goal.isLock() {
			o.inResult = placeInResults(s.ob.handle, results)
		} else if len(o.holdings) > 0 {
			f.releases = true
		}
	}
	f.keepOutcome(o)
}

// Matters reports whether an outcome would be a fault.
func (f *Follower) Matters(o *outcome) bool { return o.isFault() }

// keepOutcome records an outcome. A sketch cannot tell whether a fault is real.
func (f *Follower) keepOutcome(o *outcome) {
	if o.isFault() && len(o.doubts) == 0 {
		f.giveUp()
	}
	f.record(o)
}

// Misuse records a release or use of the handle that is wrong on this path.
func (f *Follower) Misuse(s *state, c *call, check string, reason Reason) {
	if s.ob.vague {
		return
	}
	o := f.newOutcome(s, s.written(c.instr))
	o.check, o.reason, o.callee = check, reason, c.name()
	o.key = mix(uint64(o.at.Pos()), hashString(check)+bit(s.failedTest))
	f.keepOutcome(o)
}

// lose records that the acquire runs again while its last handle is still owed.
func (f *Follower) lose(s *state, at ssa.Instruction, reason Reason) {
	o := f.newOutcome(s, at)
	o.reason = reason
	o.key = mix(o.key, uint64(reason))
	f.keepOutcome(o)
}

// placeInResults names t from the result that it is a field of, unless callers can name it without.
func placeInResults(t *term, results []*term) *summary.Place {
	if own, ok := t.toPlace(); ok && !own.Has(summary.Element) || t.kind != fieldAddr {
		return nil
	}
	i := slices.Index(results, t.object())
	if i < 0 {
		return nil
	}
	place := &summary.Place{Root: summary.Result, Index: i, Address: true}
	for ; t.kind == fieldAddr; t = t.base {
		place.Path = append(place.Path, *t.step)
	}
	place.Path = append(place.Path, *derefStep)
	slices.Reverse(place.Path)
	return place
}
