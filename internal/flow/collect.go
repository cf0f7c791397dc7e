package flow

import "slices"

const (
	maxFacts     = 48 // how many facts a state keeps if it can spare the rest
	maxRegisters = 64 // the same for the registers of a log
	maxSketched  = 12 // and for both in a sketch
	maxGrowth    = 96 // how much a state grows between collections where no paths join
)

func (s *state) size() int { return len(s.facts) + len(s.memory) + len(s.top().registers) }

// collect drops the registers, objects and facts that the rest of the path cannot read.
func (r *run) collect(s *state) {
	r.epoch++
	for i := range s.frames {
		f := &s.frames[i]
		next := f.next
		if i+1 < len(s.frames) && s.frames[i+1].role == loopBody {
			next-- // the call of the iterator runs again
		}
		f.registers = slices.DeleteFunc(f.registers, func(reg register) bool {
			if f.unwinding != nil {
				return !reg.info.always
			}
			return !f.body.liveAt(reg.info, f.block, next)
		})
		for _, reg := range f.registers {
			r.mark(s, reg.term)
		}
		for _, d := range f.defers {
			r.mark(s, d.value)
			r.markAll(s, d.args)
		}
	}
	r.markAll(s, r.params)
	r.markAll(s, r.free)
	r.mark(s, r.recovered)
	for _, c := range s.memory {
		if c.object.rooted() || !c.object.local && r.isLive(c.object) {
			r.mark(s, c.object)
		}
	}
	r.mark(s, s.ob.handle)
	s.dropAnswers(func(a answer) bool { return slices.ContainsFunc(a.args, func(t *term) bool { return !r.isLive(t) }) })
	for _, a := range s.answers {
		r.mark(s, a.result)
	}
	dead := func(t *term) bool { return t.live != r.epoch }
	s.memory = slices.DeleteFunc(s.memory, func(c cell) bool { return dead(c.object) })
	s.facts = slices.DeleteFunc(s.facts, func(f fact) bool { return !r.isLive(f.of) })
	excess := len(s.facts) - maxFacts
	if r.goal.rough {
		excess = len(s.facts) - maxSketched
	}
	if excess > 0 {
		// The oldest facts about fields go first. That only opens more paths.
		s.facts = slices.DeleteFunc(s.facts, func(f fact) bool {
			old := excess > 0 && f.of.kind != symbol && !f.of.decisive && !r.watches(f.of) && (s.ob.handle == nil || !s.ob.handle.derivesFrom(f.of))
			excess -= int(bit(old))
			return old
		})
	}
	s.balances = slices.DeleteFunc(s.balances, func(b balance) bool {
		return b.count == 0 && (!r.goal.keyed || b.name != r.goal.name || !r.isLive(b.handle))
	})
	if slices.ContainsFunc(s.shared, dead) {
		s.shared = slices.DeleteFunc(slices.Clone(s.shared), dead)
	}
	if slices.ContainsFunc(s.volatile, dead) {
		s.volatile = slices.DeleteFunc(slices.Clone(s.volatile), dead)
	}
}

func (r *run) markAll(s *state, terms []*term) {
	for _, t := range terms {
		r.mark(s, t)
	}
}

func (r *run) mark(s *state, t *term) {
	for ; t != nil && t.live != r.epoch; t = t.base {
		t.live = r.epoch
		r.mark(s, t.index)
		r.mark(s, t.size)
		r.markAll(s, t.parts)
		for _, e := range t.entries {
			r.mark(s, e.index)
			r.mark(s, e.value)
		}
		if t.kind == symbol || t.isPath() {
			r.mark(s, s.content(t))
		}
	}
}

// isLive reports whether the rest of the path can come by t.
func (r *run) isLive(t *term) bool {
	switch {
	case t.live == r.epoch, t.kind == constant, t.lastGlobal() != "":
		return true
	case t.base == nil:
		return false
	}
	return r.isLive(t.base) && (t.index == nil || r.isLive(t.index))
}

// lighten drops the older values that do not bear on the answer, from a state
// that has many. That only opens more paths, which a sketch and a log can afford.
func (r *run) lighten(s *state) {
	f := s.top()
	excess := len(f.registers) - maxRegisters
	if r.goal.rough && s.ob.handle != nil && !r.goal.keyed {
		excess = len(f.registers) - maxSketched
	} else if !r.goal.everything {
		return
	}
	if excess <= 0 || len(s.frames) > 1 {
		return
	}
	f.registers = slices.DeleteFunc(f.registers, func(reg register) bool {
		t := reg.term
		drop := excess > 0 && (t.kind == constant || t.kind == symbol && t.place == nil && !t.pinned && !t.decisive && s.content(t) == nil) &&
			(!r.goal.everything || !t.local) && r.tracked.values[reg.info.value] == untracked
		excess -= int(bit(drop))
		return drop
	})
}

// markDecisive protects the latest facts before an acquire, which often decide its release too.
func (s *state) markDecisive() {
	const latest = 8
	for _, f := range s.facts[max(0, len(s.facts)-latest):] {
		f.of.decisive = !f.of.local
	}
}
