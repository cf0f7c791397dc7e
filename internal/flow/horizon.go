package flow

import (
	"cmp"
	"slices"

	"github.com/pairlint/pairlint/rules"
)

// isPastRelease reports whether s can no longer leak its handle, and either
// cannot misuse it or has been followed as far as the budget allows.
func (r *run) isPastRelease(s *state) bool {
	if r.site == nil || s.ob.handle == nil {
		return false
	}
	var release *call
	if s.ob.count > 0 {
		if release = r.deferredRelease(s); release == nil {
			return false
		}
		r.owns = true
	}
	if !r.site.keyed && !s.isInVariable() && !slices.ContainsFunc(s.frames, func(f frame) bool {
		return slices.ContainsFunc(f.defers, func(d *call) bool { return d != release && d.holds(s) })
	}) {
		return true
	}
	s.safeSince = cmp.Or(s.safeSince, s.length)
	past := s.length-s.safeSince > r.site.horizon
	r.cutShort = r.cutShort || past
	return past
}

// deferredRelease returns the deferred call that is sure to release the last
// count in a sketch, or nil. A full run goes on, to tell how each path ends.
func (r *run) deferredRelease(s *state) *call {
	defers := s.top().defers
	if r.sketch == nil || s.ob.count > 1 || len(s.frames) > 1 {
		return nil
	}
	if i := slices.IndexFunc(defers, func(d *call) bool { return r.surelyReleases(s, d) }); i >= 0 {
		return defers[i]
	}
	return nil
}

// surelyReleases reports whether a call releases the handle once, whatever happens before it runs.
func (r *run) surelyReleases(s *state, c *call) bool {
	if c.callee == nil {
		return false
	}
	if len(c.callee.Ops) > 0 {
		return slices.ContainsFunc(c.callee.Ops, func(op rules.Op) bool {
			return op.Role == rules.Release && op.Pair == r.site.pair && op.OK == nil && op.Count == nil && op.Owner == nil &&
				r.operand(branch{s: s}, c, &op).identity() == s.ob.handle
		})
	}
	sum := r.pkg.summaryOf(c.callee)
	if len(sum.Exits) > 0 || len(sum.Subjects) != 1 || len(c.args)+len(c.free) != 1 || !r.capturesConstants(s, c) {
		return false
	}
	subject := &sum.Subjects[0]
	if subject.Place.Depth() > 0 || len(subject.Place.Path) > len(c.free) {
		return false // the handle can be taken out of that place
	}
	e, v := unite(subject.Cases), r.subjectValue(s, c, subject)
	return r.counts(subject.Release) && e.Delta == -1 && !e.Vague && v != nil && v.identity() == s.ob.handle
}
