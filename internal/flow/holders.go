package flow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// maxDepth bounds the fields and elements on a path that a summary names.
const maxDepth = 4

// stored returns what this path wrote at an address, or nil. For an element it
// returns the whole array.
func (s *state) stored(address *term) *term {
	switch address = address.unbox(); address.kind {
	case elemAddr:
		return s.stored(address.base)
	case fieldAddr:
		if whole := s.stored(address.base); whole != nil && address.base.kind == elemAddr {
			return whole
		} else if whole != nil {
			for _, e := range whole.entries {
				if e.step.Kind == summary.Field && e.step.Name == address.step.Name {
					return e.value
				}
			}
		}
		return nil
	}
	return s.content(address)
}

// isHandle reports whether holding t is holding the handle.
func (s *state) isHandle(t *term) bool {
	handle := s.ob.handle
	id := t.identity()
	if id == handle || s.isCopy(id) || id.kind == elemAddr && id.base.identity() == handle {
		return true
	}
	return s.ob.loose && id.kind != constant && (handle.derivesFrom(id) || alike(id, handle))
}

// isCopy reports whether t is a copy of the struct that the handle points to,
// which its methods release just as well.
func (s *state) isCopy(t *term) bool {
	return t.kind == deref && t.base == s.ob.handle && s.ob.byMethod
}

// reaches reports whether t is the handle or one of its holders.
func (s *state) reaches(t *term) bool {
	if s.ob.handle == nil {
		return false
	}
	*s.searches++
	return s.search(t)
}

func (s *state) search(t *term) bool {
	if t.kind == constant || t.searched == *s.searches {
		return false
	}
	if t.searched = *s.searches; s.isHandle(t) {
		return true
	}
	switch t.kind {
	case box, view, wrap:
		return s.search(t.base)
	case aggregate:
		return slices.ContainsFunc(t.entries, func(e entry) bool { return s.search(e.value) })
	case closure, tuple:
		return slices.ContainsFunc(t.parts, s.search)
	}
	content := s.stored(t)
	return content != nil && s.search(content)
}

// hasHandleAsElement reports whether the handle is in, or is part of, an element of a slice, array or map.
func (s *state) hasHandleAsElement(container *term) bool {
	if s.ob.handle == nil {
		return false
	}
	container = container.unbox()
	for t := s.ob.handle; t.isPath(); t = t.base {
		if t.kind == elemAddr && t.base == container || t.kind == element && (t.base == container || t.base.base == container) {
			return true
		}
	}
	content := container
	if container.kind != aggregate {
		content = s.stored(container)
	}
	return content != nil && slices.ContainsFunc(content.entries, func(e entry) bool {
		return e.step.Kind == summary.Element && (s.reaches(e.value) || s.ob.handle.derivesFrom(e.value.unbox()))
	})
}

// holdsInElement reports whether t leads, in at most depth steps, to a container with the handle in an element.
func (s *state) holdsInElement(t *term, depth int) bool {
	switch {
	case depth < 0 || t.kind == constant:
		return false
	case s.hasHandleAsElement(t):
		return true
	case t.kind == aggregate:
		return slices.ContainsFunc(t.entries, func(e entry) bool { return s.holdsInElement(e.value, depth-1) })
	}
	content := s.stored(t)
	return content != nil && s.holdsInElement(content, depth-1)
}

// isHeldAnywhere reports whether the rest of the path can come by the handle.
func (f *Follower) isHeldAnywhere(s *state) bool {
	root := s.ob.handle.root
	if root == nil || root.place != nil || s.ob.loose {
		return true
	}
	c := s.clone()
	c.top().next = max(c.top().next-1, 0)
	c.ob.handle = nil
	f.collect(c)
	return root.live == f.epoch
}

// isSealed reports whether the wrap t can neither release nor give out what it holds.
func (t *term) isSealed() bool { return t.step.Sealed }

// isInVariable reports whether the function's own code, or code out of sight, can come by the handle.
func (s *state) isInVariable() bool {
	for i := range s.frames {
		if slices.ContainsFunc(s.frames[i].registers, func(reg register) bool { return s.leadsToHandle(reg.term) }) {
			return true
		}
	}
	return slices.ContainsFunc(s.memory, func(c cell) bool {
		return (!c.object.local || slices.Contains(s.shared, c.object)) && s.leadsToHandle(c.content)
	})
}

// leadsToHandle reports whether t holds the handle, or is something inside the handle or one of its holders.
func (s *state) leadsToHandle(t *term) bool {
	return t.object().root == s.ob.handle || s.reaches(t) || t.isAddress() && s.reaches(t.object())
}

// holds reports whether an operand of the call leads to the handle.
func (c *call) holds(s *state) bool {
	return c.value != nil && s.leadsToHandle(c.value) || slices.ContainsFunc(c.args, s.leadsToHandle)
}
