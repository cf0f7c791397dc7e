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
	r.giveAway(s, t, false, func(leaf *term, wrapped bool) {
		r.log.escaped(leaf, global)
		if s.ob.handle != nil && s.isHandle(leaf) && (wrapped || !r.isLock()) {
			r.handOver(s, global)
		}
	})
	// A literal that only uses the handle keeps it for good, too, if it is kept for good.
	if global && s.ob.count > 0 && !s.ob.escaped && !r.isLock() && s.reaches(t) {
		r.handOver(s, true)
	}
}

// lend gives t, and all that it holds, to a call that cannot be resolved.
func (r *run) lend(s *state, t *term, l loan) {
	r.giveAway(s, t, false, func(leaf *term, wrapped bool) {
		r.log.lent(leaf)
		if s.ob.count > 0 && s.isHandle(leaf) && (wrapped || !r.isLock()) && !slices.Contains(s.ob.loans, l) {
			s.ob.loans = append(slices.Clip(s.ob.loans), l)
		}
	})
}

// giveAway visits all that t holds. The objects on the way become shared, and
// the function values are taken to be called.
func (r *run) giveAway(s *state, t *term, wrapped bool, visit func(leaf *term, wrapped bool)) {
	if t.kind == constant || slices.Contains(r.walking, t) || !r.spend() {
		return
	}
	r.walking = append(r.walking, t)
	defer func() { r.walking = r.walking[:len(r.walking)-1] }()
	switch t.kind {
	case box, view:
		r.giveAway(s, t.base, wrapped, visit)
	case wrap:
		r.giveAway(s, t.base, len(t.step.Methods) > 0, visit)
	case aggregate:
		r.giveAway(s, t.base, wrapped, visit)
		for _, e := range t.entries {
			r.giveAway(s, e.value, wrapped, visit)
		}
	case tuple, union:
		for _, part := range t.parts {
			r.giveAway(s, part, wrapped, visit)
		}
	case closure:
		r.delegate(s)
		r.callLater(s, &call{instr: s.current()}, t)
	default:
		visit(t, wrapped)
		if !t.isAddress() || t.kind == elemAddr {
			s.share(t.object())
		}
		// What is stored in the caller's memory is accounted for at the exit.
		if content := s.stored(t); content != nil && (r.site != nil || !t.rooted()) {
			r.giveAway(s, content, wrapped, visit)
		}
	}
}
