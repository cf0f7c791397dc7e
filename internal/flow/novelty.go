package flow

import (
	"golang.org/x/tools/go/ssa"
)

// novel reports whether s brings something to its point that no state did
// before, although it is not in the key: a deferred call, or while logging a
// parameter in a new variable. Admitting such states costs one state for each
// thing, not one for each combination.
func (r *run) novel(s *state, point uint64) bool {
	novel := false
	see := func(feature uint64) {
		if feature = mix(point, feature); !r.seen[feature] {
			r.seen[feature], novel = true, true
		}
	}
	for i := range s.frames {
		f := &s.frames[i]
		for _, d := range f.defers {
			see(d.id + bit(s.ob.handle != nil))
		}
		if !r.goal.everything {
			continue
		}
		for _, reg := range f.registers {
			if _, isParam := reg.info.value.(*ssa.Parameter); !isParam {
				r.features(s, reg.term, reg.info.id, see)
			}
		}
	}
	if r.goal.everything {
		for _, c := range s.memory {
			r.features(s, c.content, c.object.shape, see)
		}
		for _, b := range s.balances {
			see(mix(b.handle.shape, uint64(b.count)))
		}
	}
	return novel
}

func (r *run) features(s *state, t *term, where uint64, see func(uint64)) {
	switch t = t.unbox(); {
	case !r.spend():
	case t.kind == aggregate:
		for _, e := range t.entries {
			r.features(s, e.value, mix(where, hashString(e.step.Name)), see)
		}
	case t.kind == wrap:
		r.features(s, t.base, where, see)
	case t.kind == tuple, t.kind == union:
		for _, part := range t.parts {
			r.features(s, part, where, see)
		}
	case t.kind == closure && len(t.parts) > 0, t.local && (!isCallResult(t.origin) || s.content(t) != nil),
		(t.rooted() || t.kind == field) && t.depth <= 2 && canHold(t.typ, t.depth == 0):
		see(mix(where, t.shape))
	}
}
