package flow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// maxEntries bounds the fields and elements that an aggregate remembers.
const maxEntries = 48

// content returns what object refers to, if this path wrote it.
func (s *state) content(object *term) *term {
	for i := len(s.memory) - 1; i >= 0; i-- {
		if s.memory[i].object == object {
			return s.memory[i].content
		}
	}
	return nil
}

func (s *state) setContent(object, content *term) {
	for i := len(s.memory) - 1; i >= 0; i-- {
		if s.memory[i].object == object {
			s.memory[i].content = content
			return
		}
	}
	s.memory = append(s.memory, cell{object, content})
}

// load returns the value at an address.
func (r *run) load(s *state, address *term) *term {
	switch address = address.unbox(); address.kind {
	case fieldAddr, elemAddr:
		return r.project(s, r.load(s, address.base), address.step, address.index)
	case constant:
		return address
	case union:
		return address.each(func(part *term) *term { return r.load(s, part) })
	}
	if content := s.content(address); content != nil {
		return content
	}
	return address.derive(deref, derefStep, nil, 0)
}

// write changes the value at an address, and has no other effect.
func (r *run) write(s *state, address, value *term) {
	switch address = address.unbox(); address.kind {
	case fieldAddr, elemAddr:
		r.write(s, address.base, s.with(r.load(s, address.base), entry{address.step, address.index, value}))
	case constant:
	default:
		s.setContent(address, value)
	}
}

// store writes value at an address. If code out of sight can read it there,
// the value escapes.
func (r *run) store(s *state, address, value *term) {
	r.write(s, address, value)
	s.dropAnswersAfterStore(address)
	object := address.object()
	if object.kind == constant || object.local && !slices.Contains(s.shared, object) {
		return
	}
	r.client.Wrote(s, address, value)
	switch {
	case !object.rooted():
		r.escape(s, value, false)
	case object.root.place.Root == summary.Global:
		r.escape(s, value, true)
	}
}

// project returns a field or element of a struct or array value.
func (r *run) project(s *state, whole *term, step *summary.Step, index *term) *term {
	switch whole = whole.unbox(); {
	case whole.kind == constant, !r.spend():
		return r.constant(0)
	case whole.kind == union:
		return whole.each(func(part *term) *term { return r.project(s, part, step, index) })
	case whole.kind != aggregate && step.Kind == summary.Field:
		return whole.derive(field, step, nil, 0)
	case whole.kind != aggregate:
		return whole.derive(element, step, index, 0)
	}
	var candidates []*term
	for i, e := range whole.entries {
		switch {
		case e.step.Kind != step.Kind || e.step.Name != step.Name:
		case e.index == index:
			if index == nil || index.kind != constant || !r.goal.isOwed() || !slices.ContainsFunc(whole.entries[i+1:], entry.isAtUnknownIndex) {
				return e.value
			}
			candidates = append(candidates, e.value) // it may have been replaced since
		case e.index.kind != constant || index.kind != constant:
			candidates = append(candidates, e.value)
		}
	}
	if len(candidates) == 0 {
		return r.project(s, whole.base, step, index)
	}
	return r.someElement(s, whole, candidates, index)
}

// someElement returns the element at an index that may be that of any of the
// candidates. It is taken to be the one that matters, since a loop that visits
// one element visits them all.
func (r *run) someElement(s *state, whole *term, candidates []*term, index *term) *term {
	if r.goal.everything {
		// A loop would multiply them.
		candidates = candidates[max(0, len(candidates)-2*maxParts):]
		if whole.base.kind != constant {
			candidates = append(candidates, r.project(s, whole.base, elementStep, index))
		}
		return oneOf(candidates)
	}
	var chosen *term
	for _, c := range candidates {
		if c.unbox().kind == closure && r.MayRelease(s, c) {
			chosen = c
			break
		}
		if s.reaches(c) {
			chosen = c
		}
	}
	if chosen == nil {
		return whole.derive(element, elementStep, index, 0)
	}
	s.ob.vague = true
	return chosen
}

// with returns whole with one field or element replaced.
func (s *state) with(whole *term, e entry) *term {
	base, entries := whole, []entry(nil)
	if whole.kind == aggregate {
		base, entries = whole.base, whole.entries
	}
	kept := make([]entry, 0, len(entries)+1)
	for _, old := range entries {
		if old.step.Kind != e.step.Kind || old.step.Name != e.step.Name || old.index != e.index {
			kept = append(kept, old)
		}
	}
	if len(kept) >= maxEntries {
		kept = slices.DeleteFunc(kept, func(old entry) bool {
			if old.value.rooted() || s.reaches(old.value) {
				return false
			}
			if variable := old.value.unbox(); old.value.kind == box && variable.object().local && !slices.Contains(s.volatile, variable) {
				s.volatile = append(s.volatile, variable) // it can be assigned through the list
			}
			return true
		})
		if base.kind == constant {
			base = newSymbol(whole.shape)
		}
	}
	return &term{kind: aggregate, base: base, entries: append(kept, e), shape: base.shape}
}

// newObject returns a pointer to a new local object. A nil content is unknown.
func (s *state) newObject(shape uint64, content *term) *term {
	t := newSymbol(shape)
	t.local = true
	s.facts = append(s.facts, fact{t, summary.AtLeast(1)})
	if content != nil {
		s.memory = append(s.memory, cell{t, content})
	}
	return t
}

func addressOf(pointer *term, step *summary.Step, index *term) *term {
	if pointer = pointer.unbox(); pointer.kind == wrap {
		pointer = pointer.base
	}
	switch {
	case pointer.kind == constant:
		return pointer
	case pointer.kind == union:
		return pointer.each(func(part *term) *term { return addressOf(part, step, index) })
	case step.Kind == summary.Field:
		return pointer.derive(fieldAddr, step, nil, 0)
	}
	return pointer.derive(elemAddr, step, index, 0)
}

// anyIndex returns an index that may be any other.
func anyIndex() *term { return newSymbol(2) }

// follow returns the value at a place, starting from the value of its root.
func (r *run) follow(s *state, t *term, place summary.Place) *term {
	var address *term
	for i := range place.Path {
		step := &place.Path[i]
		if t = t.unbox(); t.kind == wrap {
			t = t.base
		}
		switch step.Kind {
		case summary.Deref:
			address, t = t, r.load(s, t)
		case summary.Field, summary.Element:
			var index *term
			if step.Kind == summary.Element {
				index = r.looseIndex(-1)
			}
			if t = r.project(s, t, step, index); address != nil {
				address = addressOf(address, step, index)
			}
		}
	}
	if place.Address && address != nil {
		return address
	}
	return t
}

// looseIndex returns the index that a variable stands for while it is known to be n.
func (r *run) looseIndex(n int64) *term {
	if r.indices[n] == nil {
		r.indices[n] = anyIndex()
	}
	return r.indices[n]
}

// plant returns t changed so that path leads from it to value. Objects on the
// way are made where there are none; if fresh, also where none is known.
func (r *run) plant(s *state, t *term, path []summary.Step, value *term, fresh bool) *term {
	if len(path) == 0 {
		return value
	}
	step, rest := &path[0], path[1:]
	switch step.Kind {
	case summary.Wrap:
		inner := newSymbol(mix(t.shape, 3))
		if t.kind == wrap {
			// Each holder in it lists the methods that release its own part.
			both := *step
			both.Methods = slices.Compact(slices.Sorted(slices.Values(slices.Concat(step.Methods, t.step.Methods))))
			both.Sealed = step.Sealed && t.step.Sealed
			inner, step = t.base, &both
			// A literal can capture several values, and only the one with the handle matters.
			if len(rest) == 0 && s.reaches(t.base) && !s.reaches(value) {
				value = t.base
			} else if len(rest) == 0 && r.goal.everything && t.base != value && !t.base.isAddress() && !value.isAddress() {
				value = oneOf([]*term{t.base, value})
			}
		}
		return &term{kind: wrap, base: r.plant(s, inner, rest, value, true), step: step, shape: t.shape, typeName: t.typeName}
	case summary.Deref:
		// A slice that was nil is taken to have been made by the callee that fills it.
		object := t.object()
		grown := len(rest) > 0 && rest[0].Kind == summary.Element && object.root != nil && object.root.wasZero
		if object.kind == constant || grown || fresh && !object.local {
			t = s.newObject(mix(t.shape, 4), nil)
		}
		content := r.plant(s, r.load(s, t), rest, value, fresh)
		if object := t.object(); object.rooted() || object.local && !slices.Contains(s.shared, object) {
			r.store(s, t, content)
		} else {
			r.escape(s, value, false)
		}
		return t
	case summary.Field:
		return s.with(t, entry{step, nil, r.plant(s, r.project(s, t, step, nil), rest, value, fresh)})
	}
	return s.with(t, entry{step, anyIndex(), r.plant(s, newSymbol(mix(t.shape, 5)), rest, value, true)})
}
