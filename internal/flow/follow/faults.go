package follow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/internal/report/finding"
)

// Finish records how the handle stands as a path leaves the function.
func (f *follower) Finish(s *state.State, at ssa.Instruction, way summary.Way, results []*term.Term) {
	if s.Ob.Handle == nil {
		return
	}
	f.uses.checkResults(s, at, results)
	o := f.ExitOutcome(s, at, way, results)
	if f.Usage != nil || f.site.Held != nil {
		o.Key = hash.Mix(o.Key, uint64(at.Pos())) // a fix needs each exit, and so does an owner's method
	}
	if s.Ob.Count > 0 {
		f.NoteHolders(s, o, results)
		if f.Goal.IsLock() {
			o.InResult = placeInResults(s.Ob.Handle, results)
		} else if len(o.Holdings) > 0 {
			f.Releases = true
		}
	}
	f.keepOutcome(o)
}

// Matters reports whether an outcome would be a fault.
func (f *follower) Matters(o *interp.Outcome) bool { return o.IsFault() }

// keepOutcome records an outcome. A sketch cannot tell whether a fault is real.
func (f *follower) keepOutcome(o *interp.Outcome) {
	if o.IsFault() && len(o.Doubts) == 0 {
		f.giveUp()
	}
	f.Record(o)
}

// Misuse records a release or use of the handle that is wrong on this path.
func (f *follower) Misuse(s *state.State, c *state.Call, check string, reason verdict.Reason) {
	if s.Ob.Vague {
		return
	}
	o := f.NewOutcome(s, s.Written(c.Instr))
	o.Check, o.Reason, o.Callee = check, reason, c.Name()
	o.Key = hash.Mix(uint64(o.At.Pos()), hash.String(check)+hash.Bit(s.FailedTest))
	f.keepOutcome(o)
	// One wrong release would otherwise be reported at each later use.
	s.Ob.Vague = check == finding.UseAfterRelease && f.site.Pair.Inferred
}

// lose records that the acquire runs again while its last handle is still owed.
func (f *follower) lose(s *state.State, at ssa.Instruction, reason verdict.Reason) {
	o := f.NewOutcome(s, at)
	o.Reason = reason
	o.Key = hash.Mix(o.Key, uint64(reason))
	f.keepOutcome(o)
}

// placeInResults names t from the result that it is a field of, unless callers can name it without.
func placeInResults(t *term.Term, results []*term.Term) *summary.Place {
	if own, ok := t.ToPlace(); ok && !own.Has(summary.Element) || t.Kind != term.FieldAddr {
		return nil
	}
	i := slices.Index(results, t.Object())
	if i < 0 {
		return nil
	}
	place := &summary.Place{Root: summary.Result, Index: i, Address: true}
	for ; t.Kind == term.FieldAddr; t = t.Base {
		place.Path = append(place.Path, *t.Step)
	}
	place.Path = append(place.Path, *term.DerefStep)
	slices.Reverse(place.Path)
	return place
}
