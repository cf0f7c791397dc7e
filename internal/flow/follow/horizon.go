package follow

import (
	"cmp"
	"slices"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// isPastRelease reports whether s can no longer leak its handle, and either
// cannot misuse it or has been followed as far as the budget allows.
func (f *Follower) isPastRelease(s *state.State) bool {
	if s.Ob.Handle == nil || s.Ob.Element.Pending {
		return false
	}
	var release *state.Call
	if s.Ob.Count > 0 {
		if release = f.deferredRelease(s); release == nil {
			return false
		}
		f.Owns = true
	}
	if !f.site.Keyed && !s.IsInVariable() && !slices.ContainsFunc(s.Frames, func(fr state.Frame) bool {
		return slices.ContainsFunc(fr.Defers, func(d *state.Call) bool { return d != release && d.Holds(s) })
	}) {
		return true
	}
	s.SafeSince = cmp.Or(s.SafeSince, s.Length)
	past := s.Length-s.SafeSince > f.site.Horizon
	f.cutShort = f.cutShort || past && (!f.site.Keyed || f.mayBeReleasedLater(s))
	return past
}

// deferredRelease returns the deferred call that is sure to release the last
// count in a sketch, or nil. A full run goes on, to tell how each path ends.
func (f *Follower) deferredRelease(s *state.State) *state.Call {
	defers := s.Top().Defers
	if f.sketch == nil || s.Ob.Count > 1 || len(s.Frames) > 1 {
		return nil
	}
	if i := slices.IndexFunc(defers, func(d *state.Call) bool { return f.surelyReleases(s, d) }); i >= 0 {
		return defers[i]
	}
	return nil
}

// surelyReleases reports whether a call releases the handle once, whatever happens before it runs.
func (f *Follower) surelyReleases(s *state.State, c *state.Call) bool {
	if c.Callee == nil {
		return false
	}
	if len(c.Callee.Ops) > 0 {
		return slices.ContainsFunc(c.Callee.Ops, func(op rules.Op) bool {
			return op.Role == rules.Release && op.Pair == f.site.Pair && op.OK == nil && op.Count == nil && op.Owner == nil &&
				f.Heap.Operand(state.Branch{S: s}, c, &op).Identity() == s.Ob.Handle
		})
	}
	sum := f.Model.SummaryOf(c.Callee)
	if len(sum.Exits) > 0 || len(sum.Subjects) != 1 || len(c.Args)+len(c.Free) != 1 || !f.CapturesConstants(s, c) {
		return false
	}
	subject := &sum.Subjects[0]
	if subject.Place.Depth() > 0 || len(subject.Place.Path) > len(c.Free) {
		return false // the handle can be taken out of that place
	}
	e, v := summary.Unite(subject.Cases), f.Effects.SubjectValue(s, c, subject)
	return f.Counts(subject.Release) && e.Delta == -1 && !e.Vague && v != nil && v.Identity() == s.Ob.Handle
}

// Admit ends a path that can show nothing more.
func (f *Follower) Admit(s *state.State) bool { return !f.isPastRelease(s) }

// mayBeReleasedLater reports whether the rest of the function has a release that may be of the lock or count that is followed.
func (f *Follower) mayBeReleasedLater(s *state.State) bool {
	here, local := s.Outermost(s.Current()), f.Model.Summaries.Local(f.Fn)
	if local.Partial || f.IR.LoopAround(here, ir.AnyLoop) != nil {
		return true
	}
	for _, lock := range []model.LockID{s.Ob.Lock, {}} {
		if use := local.Locks[lock]; use != nil {
			for at, key := range use.Releases {
				if f.Counts(key) && (at.Parent() != f.Fn || !f.IR.Precedes(at, here)) {
					return true
				}
			}
		}
	}
	return false
}
