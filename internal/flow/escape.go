package flow

import (
	"slices"
)

func (s *state) share(object *term) {
	if object.local && !slices.Contains(s.shared, object) {
		s.shared = append(s.shared, object)
	}
}

// escape hands t, and all that it holds, over to something out of sight.
func (r *run) escape(s *state, t *term, global bool) {
	r.giveAway(s, t, cover{}, func(leaf *term, under cover) { r.escapeLeaf(s, leaf, under, global) })
	// A literal that only uses the handle keeps it for good, too, if it is kept for good.
	if global && s.ob.count > 0 && !s.ob.escaped && !r.goal.isLock() && s.reaches(t) {
		r.client.HandOver(s, true)
	}
}

// escapeUnsealed is [run.escape] for an object, or a part of it, that one of its own methods
// passes around, as a decoder does. That gives no owner to what is sealed in it.
func (r *run) escapeUnsealed(s *state, t *term) {
	r.giveAway(s, t, cover{}, func(leaf *term, under cover) {
		if !under.sealed {
			r.escapeLeaf(s, leaf, under, false)
		}
	})
}

func (r *run) escapeLeaf(s *state, leaf *term, under cover, global bool) {
	r.client.Escaped(leaf, global)
	if s.ob.handle != nil && s.isHandle(leaf) && (under.wrapped || !r.goal.isLock()) || s.publishesCarrier(leaf) {
		r.client.HandOver(s, global)
	}
}

// lend gives t, and all that can be got out of it, to a call that cannot be resolved.
func (r *run) lend(s *state, t *term, l loan) {
	r.giveAway(s, t, cover{}, func(leaf *term, under cover) {
		if under.sealed {
			return
		}
		r.client.Lent(leaf)
		if s.ob.count > 0 && s.isHandle(leaf) && (under.wrapped || !r.goal.isLock()) && !slices.Contains(s.ob.loans, l) {
			s.ob.loans = append(slices.Clip(s.ob.loans), l)
		}
	})
}

// A cover says what lies between a value and something that it holds.
type cover struct {
	wrapped bool // the nearest interface or function has a way to release it
	sealed  bool // a field that its package neither releases nor hands on
}

// giveAway visits all that t holds. The objects on the way become shared, and
// the function values are taken to be called.
func (r *run) giveAway(s *state, t *term, under cover, visit func(leaf *term, under cover)) {
	if t.kind == constant || slices.Contains(r.walking, t) || !r.spend() {
		return
	}
	r.walking = append(r.walking, t)
	defer func() { r.walking = r.walking[:len(r.walking)-1] }()
	switch t.kind {
	case box, view:
		r.giveAway(s, t.base, under, visit)
	case wrap:
		r.giveAway(s, t.base, cover{len(t.step.Methods) > 0, under.sealed}, visit)
	case aggregate:
		r.giveAway(s, t.base, under, visit)
		for _, e := range t.entries {
			r.giveAway(s, e.value, cover{under.wrapped, under.sealed || e.step.Sealed}, visit)
		}
	case tuple, union:
		for _, part := range t.parts {
			r.giveAway(s, part, under, visit)
		}
	case closure:
		r.delegate(s)
		r.callLater(s, &call{instr: s.current()}, t)
	default:
		visit(t, under)
		if !t.isAddress() || t.kind == elemAddr {
			s.share(t.object())
		}
		// What is stored in the caller's memory is accounted for at the exit.
		if content := s.stored(t); content != nil && (r.goal.isOwed() || !t.rooted()) {
			r.giveAway(s, content, under, visit)
		}
	}
}
