package flow

import (
	"cmp"
	"slices"

	"github.com/pairlint/pairlint/rules"
)

// isPastRelease reports whether s can no longer leak its handle, and either
// cannot misuse it or has been followed as far as the budget allows.
func (f *Follower) isPastRelease(s *state) bool {
	if s.ob.handle == nil {
		return false
	}
	var release *call
	if s.ob.count > 0 {
		if release = f.deferredRelease(s); release == nil {
			return false
		}
		f.owns = true
	}
	if !f.site.keyed && !s.isInVariable() && !slices.ContainsFunc(s.frames, func(fr frame) bool {
		return slices.ContainsFunc(fr.defers, func(d *call) bool { return d != release && d.holds(s) })
	}) {
		return true
	}
	s.safeSince = cmp.Or(s.safeSince, s.length)
	past := s.length-s.safeSince > f.site.horizon
	f.cutShort = f.cutShort || past
	return past
}

// deferredRelease returns the deferred call that is sure to release the last
// count in a sketch, or nil. A full run goes on, to tell how each path ends.
func (f *Follower) deferredRelease(s *state) *call {
	defers := s.top().defers
	if f.sketch == nil || s.ob.count > 1 || len(s.frames) > 1 {
		return nil
	}
	if i := slices.IndexFunc(defers, func(d *call) bool { return f.surelyReleases(s, d) }); i >= 0 {
		return defers[i]
	}
	return nil
}

// surelyReleases reports whether a call releases the handle once, whatever happens before it runs.
func (f *Follower) surelyReleases(s *state, c *call) bool {
	if c.callee == nil {
		return false
	}
	if len(c.callee.Ops) > 0 {
		return slices.ContainsFunc(c.callee.Ops, func(op rules.Op) bool {
			return op.Role == rules.Release && op.Pair == f.site.pair && op.OK == nil && op.Count == nil && op.Owner == nil &&
				f.operand(branch{s: s}, c, &op).identity() == s.ob.handle
		})
	}
	sum := f.pkg.summaryOf(c.callee)
	if len(sum.Exits) > 0 || len(sum.Subjects) != 1 || len(c.args)+len(c.free) != 1 || !f.capturesConstants(s, c) {
		return false
	}
	subject := &sum.Subjects[0]
	if subject.Place.Depth() > 0 || len(subject.Place.Path) > len(c.free) {
		return false // the handle can be taken out of that place
	}
	e, v := unite(subject.Cases), f.subjectValue(s, c, subject)
	return f.counts(subject.Release) && e.Delta == -1 && !e.Vague && v != nil && v.identity() == s.ob.handle
}

// Admit ends a path that can show nothing more.
func (f *Follower) Admit(s *state) bool { return !f.isPastRelease(s) }
