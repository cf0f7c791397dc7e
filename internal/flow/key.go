package flow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// point identifies the place in the code that s is at.
func (s *state) point() uint64 {
	var h uint64
	for i := range s.frames {
		f := &s.frames[i]
		if f.unwinding != nil {
			h = mix(h, f.body.id+1)
		} else {
			h = mix(mix(h, f.body.id), uint64(f.block.Index)<<24|uint64(f.next))
		}
		if f.isLeaving() {
			h = mix(h, uint64(len(f.defers)))
		}
	}
	return h
}

// key hashes what two states must agree on to be merged: the obligation, its
// holders, the deferred calls that bear on it, and the tracked values. The parts
// are summed, so their order does not count.
func (r *run) key(s *state) uint64 {
	h := mix(s.ob.hash(), bit(s.failedTest)|bit(s.panicked != nil)<<1)
	for i := range s.frames {
		h += mix(uint64(i), r.frameKey(s, &s.frames[i]))
	}
	// A loop can make many objects and facts that are alike. They count once.
	parts := r.scratch[:0]
	add := func(part uint64) {
		if part != 0 && !slices.Contains(parts, part) {
			parts = append(parts, part)
			h += part
		}
	}
	var holders uint64
	for _, c := range s.memory {
		if part := r.cellKey(s, c); r.tracked.sampled && r.tracked.values[c.object.origin] == untracked {
			holders += bit(part != 0)
		} else {
			add(part)
		}
	}
	h += min(holders, fewHolders)
	for _, i := range r.tracked.guards {
		h += mix(uint64(i), r.describe(s, r.params[i], exactly))
	}
	for _, a := range s.answers {
		if r.tracked.names[a.callee.full] {
			add(mix(a.result.shape, hashRange(s.rangeOf(a.result))))
		}
	}
	if r.recovered != nil {
		h += mix(7, hashRange(s.rangeOf(r.recovered)))
	}
	for _, f := range s.facts {
		if r.watches(f.of) {
			add(mix(f.of.shape, hashRange(f.in)))
		}
	}
	for _, b := range s.balances {
		if r.goal.keyed && b.name == r.goal.name && b.count != 0 {
			add(mix(b.handle.shape, uint64(b.count)+hashString(b.pair)))
		}
	}
	r.scratch = parts
	return h
}

func (r *run) frameKey(s *state, f *frame) uint64 {
	h := bit(f.recovered) | bit(f.entering && s.ob.count > 0)<<1
	if u := f.unwinding; u != nil {
		h = mix(h, uint64(u.way))
		if r.goal.everything {
			h = mix(h, hashString(u.cause.Class()))
		}
	}
	var holders uint64
	for _, reg := range f.registers {
		how := r.tracked.values[reg.info.value]
		if part := r.valueKey(s, reg.term, how); part != 0 && how == untracked && r.tracked.sampled {
			holders++
		} else if part != 0 {
			h += mix(reg.info.id, part)
		}
	}
	var order, last, panics, count uint64
	for _, d := range f.defers {
		if !r.deferMatters(s, d) {
			panics |= bit(d.panics)
			continue
		}
		id := d.id
		if r.goal.isOwed() && r.goal.pair.Repeat && d.callee != nil && d.callee.has(rules.Release) {
			id = hashString(d.callee.full) // a repeat is harmless, so one is as good as several
		}
		if key := id + r.operandsKey(s, d) + panics; key != last || id == d.id {
			order, last, count = mix(order, key), key, count+1
		}
		panics = 0
	}
	if r.tracked.sampled {
		return h + mix(min(holders, fewHolders), min(count, fewHolders))
	}
	return h + order + panics<<2
}

// fewHolders is as far as a sampling run counts holders and deferred calls.
const fewHolders = 3

func (r *run) operandsKey(s *state, d *call) uint64 {
	var h uint64
	if d.value != nil {
		h = r.valueKey(s, d.value, untracked)
	}
	for i, arg := range d.args {
		h = mix(h, r.valueKey(s, arg, r.tracked.values[d.source(i)]))
	}
	return h
}

func (r *run) valueKey(s *state, t *term, how precision) uint64 {
	var h uint64
	switch {
	case t.kind == tuple:
		for _, part := range t.parts {
			if key := r.valueKey(s, part, how); key != 0 || h != 0 {
				h = mix(h, key)
			}
		}
		return h
	case t.pinned:
		h = t.shape
	case s.ob.follows() && (s.reaches(t) || s.ob.handle.derivesFrom(t.unbox())):
		h = t.shape + uint64(t.kind) + 1
	case t.kind == closure && len(t.parts) > 0 && r.goal.keyed && r.MayRelease(s, t):
		h = t.shape
	case t.kind == closure && len(t.parts) > 0 && s.ob.handle == nil && r.goal.isOwed() && !r.goal.keyed:
		h = t.shape // it may capture the variable that gets the handle
	}
	if how != untracked {
		h = mix(h, r.describe(s, t, how))
	}
	return h
}

func (r *run) cellKey(s *state, c cell) uint64 {
	how := untracked
	if c.object.origin != nil {
		how = r.tracked.values[c.object.origin]
	}
	if !c.object.local && r.tracked.names[c.object.lastGlobal()] {
		how = exactly
	}
	h := r.contentKey(s, c.content, how)
	if c.object.origin != nil && r.tracked.isPartOf(c.object.origin) && !restOf(c.content).isZero() {
		h++ // its tracked parts may no longer be zero
	}
	if h == 0 {
		return 0
	}
	return mix(c.object.shape, h+bit(slices.Contains(s.shared, c.object)))
}

// restOf returns what a struct or array is where it has no entry.
func restOf(t *term) *term {
	if t.kind == aggregate {
		return t.base
	}
	return t
}

func (r *run) contentKey(s *state, t *term, how precision) uint64 {
	if t.kind != aggregate || !r.spend() {
		return r.valueKey(s, t, how)
	}
	var fields, elements uint64
	for _, e := range t.entries {
		how := untracked
		if r.tracked.selects(e.step, e.index) {
			how = exactly
		}
		switch part := r.contentKey(s, e.value, how); {
		case part == 0:
		case e.step.Kind == summary.Field:
			fields += mix(hashString(e.step.Name), part)
		default:
			elements |= 1 << (mix(part, 8) % 64) // a set, so that a growing slice converges
		}
	}
	return fields + elements + r.valueKey(s, t.base, untracked)
}

// describe hashes what is known of a tracked value.
func (r *run) describe(s *state, t *term, how precision) uint64 {
	if t.kind == aggregate && !r.over {
		return r.contentKey(s, t, how)
	}
	known := s.rangeOf(t)
	h := hashRange(known)
	if t.size != nil && t.kind != constant && how == exactly {
		h = mix(h, hashRange(s.rangeOf(t.size)))
	}
	switch {
	case how == roughly && t.kind != constant:
		h = hashRange(known.Truth()) + bit(t.local)
		if t.rooted() && t.depth <= 2 {
			h = mix(h, t.shape)
		}
		return h
	case t.kind == closure, t.kind == box && how == exactly:
		return mix(h, t.shape)
	}
	for ; t.isTest(); t = t.base {
		if known.Lo != known.Hi {
			h = mix(h, t.shape)
		}
	}
	t.watched = r.epoch
	return h
}

// watches reports whether a fact about t belongs in the key.
func (r *run) watches(t *term) bool {
	switch t.kind {
	case field, element:
		return r.tracked.selects(t.step, t.index)
	case deref:
		return t.base.watched == r.epoch || r.tracked.names[t.base.lastGlobal()]
	case length, hasType:
		return t.base.watched == r.epoch || r.watches(t.base)
	case operation:
		return t.base.watched == r.epoch || t.index.watched == r.epoch || r.watches(t.base) || r.watches(t.index)
	}
	return false
}

func hashRange(in summary.Range) uint64 {
	h := mix(uint64(in.Lo), uint64(in.Hi))
	for _, n := range in.Not {
		h = mix(h, uint64(n))
	}
	return h
}
