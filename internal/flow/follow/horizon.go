package follow

import (
	"cmp"
	"slices"

	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// A horizon says how far a path is followed once its handle cannot leak. Only a misuse can be found from there on.
type horizon struct {
	*state.Run
	effects  *effects.Applier
	site     *model.Site
	cutShort bool // some path was ended while it could still misuse the handle
}

// isPast reports whether s cannot leak its handle, and either cannot misuse it or has been followed as far as
// the site allows. byDefer says that a sketch counts on a deferred release. A full run goes on, to tell how each path ends.
func (h *horizon) isPast(s *state.State) (past, byDefer bool) {
	if s.Ob.Handle == nil || s.Ob.Element.Pending {
		return false, false
	}
	var release *state.Call
	if h.Goal.Rough && s.Ob.Count == 1 && len(s.Frames) == 1 {
		release = h.sureRelease(s, s.Top().Defers)
	}
	if s.Ob.Count > 0 && release == nil {
		return false, false
	}
	holds := func(d *state.Call) bool { return d != release && d.Holds(s) }
	if !h.site.Keyed && !s.IsInVariable() && !hasDeferred(s, holds) {
		return true, release != nil
	}
	s.SafeSince = cmp.Or(s.SafeSince, s.Length)
	if past = s.Length-s.SafeSince > h.site.Horizon; past && !h.cutShort {
		h.cutShort = !h.site.Keyed || h.mayBeReleasedLater(s)
	}
	return past, release != nil
}

// hasDeferred reports whether some frame of s has deferred a call that passes a test.
func hasDeferred(s *state.State, test func(*state.Call) bool) bool {
	return slices.ContainsFunc(s.Frames, func(fr state.Frame) bool { return slices.ContainsFunc(fr.Defers, test) })
}

// sureRelease returns the first of some deferred calls that surely releases the handle, or nil.
func (h *horizon) sureRelease(s *state.State, defers []*state.Call) *state.Call {
	if i := slices.IndexFunc(defers, func(d *state.Call) bool { return h.surelyReleases(s, d) }); i >= 0 {
		return defers[i]
	}
	return nil
}

// surelyReleases reports whether a call releases the handle once, whatever happens before it runs.
func (h *horizon) surelyReleases(s *state.State, c *state.Call) bool {
	if c.Callee == nil {
		return false
	}
	if len(c.Callee.Ops) > 0 {
		return slices.ContainsFunc(c.Callee.Ops, func(op rules.Op) bool {
			isOurs := op.Role == rules.Release && op.Pair == h.site.Pair
			isPlain := op.OK == nil && op.Count == nil && op.Owner == nil
			return isOurs && isPlain && h.effects.Heap.Operand(state.Branch{S: s}, c, &op).Identity() == s.Ob.Handle
		})
	}
	sum := h.Model.SummaryOf(c.Callee)
	isSimple := len(sum.Exits) == 0 && len(sum.Subjects) == 1 && len(c.Args)+len(c.Free) == 1
	if !isSimple || !h.CapturesConstants(s, c) {
		return false
	}
	subject := &sum.Subjects[0]
	if subject.Place.Depth() > 0 || len(subject.Place.Path) > len(c.Free) {
		return false // the handle can be taken out of that place
	}
	e, v := summary.Unite(subject.Cases), h.effects.SubjectValue(s, c, subject)
	releasesOnce := h.Counts(subject.Release) && e.Delta == -1 && !e.Vague
	return releasesOnce && v != nil && v.Identity() == s.Ob.Handle
}

// mayBeReleasedLater reports whether the rest of the function has a release that may be of the lock or count that is followed.
func (h *horizon) mayBeReleasedLater(s *state.State) bool {
	here, local := s.Outermost(s.Current()), h.Model.Summaries.Local(h.Fn)
	if local.Partial || h.IR.LoopAround(here, ir.AnyLoop) != nil {
		return true
	}
	for _, lock := range []model.LockID{s.Ob.Lock, {}} {
		if use := local.Locks[lock]; use != nil {
			for at, key := range use.Releases {
				if h.Counts(key) && (at.Parent() != h.Fn || !h.IR.Precedes(at, here)) {
					return true
				}
			}
		}
	}
	return false
}
