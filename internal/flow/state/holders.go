package state

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// IsHandle reports whether holding t is holding the handle. There must be a handle.
func (s *State) IsHandle(t *term.Term) bool {
	handle, id := s.Ob.Handle, t.Identity()
	switch {
	case id == handle, s.IsCopy(id):
		return true
	case id.Kind == term.ElemAddr && id.Base.Identity() == handle:
		return true // &buf[i]
	case !s.Ob.Loose || id.Kind == term.Constant:
		return false
	}
	return handle.DerivesFrom(id) || term.Alike(id, handle)
}

// IsCopy reports whether t is a copy of the struct that the handle points to,
// which its methods release just as well.
func (s *State) IsCopy(t *term.Term) bool {
	return t.Kind == term.Deref && t.Base == s.Ob.Handle && s.Ob.ByMethod
}

// Reaches reports whether t is the handle or one of its holders: a value that
// leads to it through interfaces, closures, entries and what this path has written.
func (s *State) Reaches(t *term.Term) bool {
	if s.Ob.Handle == nil {
		return false
	}
	*s.searches++
	return s.search(t)
}

func (s *State) search(t *term.Term) bool {
	if t.Kind == term.Constant || t.Searched == *s.searches {
		return false
	}
	t.Searched = *s.searches // memory can have cycles
	if s.IsHandle(t) {
		return true
	}
	switch t.Kind {
	case term.Box, term.View, term.Wrap:
		return s.search(t.Base)
	case term.Aggregate:
		return slices.ContainsFunc(t.Entries, func(e term.Entry) bool { return s.search(e.Value) })
	case term.Closure, term.Tuple:
		return slices.ContainsFunc(t.Parts, s.search)
	}
	content := s.Stored(t)
	return content != nil && s.search(content)
}

// HasHandleAsElement reports whether the handle is in, or is part of, an element
// of a slice, array or map, which is then not empty.
func (s *State) HasHandleAsElement(container *term.Term) bool {
	if s.Ob.Handle == nil {
		return false
	}
	if container.Size != nil && container.Size.IsZero() && container.Kind == term.View {
		return false // as in files[:0]
	}
	container = container.Unbox()
	for t := s.Ob.Handle; t.IsPath(); t = t.Base {
		if isElementOf(t, container) {
			return true
		}
	}
	content := container
	if container.Kind != term.Aggregate {
		content = s.Stored(container)
	}
	return content != nil && slices.ContainsFunc(content.Entries, func(e term.Entry) bool {
		return e.Step.Kind == summary.Element && (s.Reaches(e.Value) || s.Ob.Handle.DerivesFrom(e.Value.Unbox()))
	})
}

// isElementOf reports whether t is an element of container, or the address of one.
func isElementOf(t, container *term.Term) bool {
	switch t.Kind {
	case term.ElemAddr:
		return t.Base == container
	case term.Element:
		return t.Base == container || t.Base.Base == container // an array, or what a slice or map refers to
	}
	return false
}

// HoldsInElement reports whether t leads, in at most depth steps, to a container with the handle in an element.
func (s *State) HoldsInElement(t *term.Term, depth int) bool {
	switch {
	case depth < 0 || t.Kind == term.Constant:
		return false
	case s.HasHandleAsElement(t):
		return true
	case t.Kind == term.Aggregate:
		return slices.ContainsFunc(t.Entries, func(e term.Entry) bool { return s.HoldsInElement(e.Value, depth-1) })
	}
	content := s.Stored(t)
	return content != nil && s.HoldsInElement(content, depth-1)
}

// IsInVariable reports whether the function's own code, or code out of sight, can come by the handle.
func (s *State) IsInVariable() bool {
	for i := range s.Frames {
		if slices.ContainsFunc(s.Frames[i].Registers, func(reg Register) bool { return s.leadsToHandle(reg.Term) }) {
			return true
		}
	}
	return slices.ContainsFunc(s.Memory, func(c Cell) bool {
		return s.IsVisible(c.Object) && s.leadsToHandle(c.Content)
	})
}

// leadsToHandle reports whether t holds the handle, or is something inside the handle or one of its holders.
func (s *State) leadsToHandle(t *term.Term) bool {
	if t.Object().Root == s.Ob.Handle || s.PointsIntoHandle(t) || s.Reaches(t) {
		return true
	}
	return t.IsAddress() && s.Reaches(t.Object())
}

// Holds reports whether an operand of the call leads to the handle.
func (c *Call) Holds(s *State) bool {
	return c.Value != nil && s.leadsToHandle(c.Value) || slices.ContainsFunc(c.Args, s.leadsToHandle)
}

// IsPartOfHandle reports whether v is the handle, or is read from its fields.
func (s *State) IsPartOfHandle(v *term.Term) bool {
	handle, v := s.Ob.Handle, v.Unbox()
	if handle == nil || v.DerivesFrom(handle) {
		return handle != nil
	}
	// A call has overwritten the fields of an object that the function made.
	content := s.Content(handle)
	if content != nil && content.Kind == term.Aggregate {
		if slices.ContainsFunc(content.Entries, func(e term.Entry) bool { return e.Value == v }) {
			return true
		}
		content = content.Base
	}
	return content != nil && v.DerivesFrom(content)
}

// PointsIntoHandle reports whether t points to the handle's own memory, or is a slice or string over that.
func (s *State) PointsIntoHandle(t *term.Term) bool {
	return t.Object() == s.Ob.Handle || s.Ob.Handle != nil && t.Object().Inside == s.Ob.Handle
}
