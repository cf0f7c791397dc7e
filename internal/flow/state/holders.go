package state

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// A carrier is a value out of which the handle can be got again, as a span out of a context:
//
//	ctx, _ = tracer.Start(ctx, "step")
//	defer trace.SpanFromContext(ctx).End()
//
// It is less than a holder. Nearly every call is given a context and many keep it
// for a while, so passing one says nothing of who releases. Only a release through
// it counts, and the function's own return, store or send of it.

// Carries reports whether t is a carrier of the handle.
func (s *State) Carries(t *term.Term) bool {
	return s.Ob.Handle != nil && t.Identity().Carried == s.Ob.Handle
}

// PublishesCarrier reports whether t is a carrier that the function itself stores out of sight or sends.
func (s *State) PublishesCarrier(t *term.Term) bool {
	if !s.Carries(t) {
		return false
	}
	switch s.Current().(type) {
	case *ssa.Store, *ssa.MapUpdate, *ssa.Send, *ssa.Select:
		return true
	}
	return false
}

// Stored returns what this path wrote at an address, or nil. For an element it
// returns the whole array.
func (s *State) Stored(address *term.Term) *term.Term {
	switch address = address.Unbox(); address.Kind {
	case term.ElemAddr:
		return s.Stored(address.Base)
	case term.FieldAddr:
		if whole := s.Stored(address.Base); whole != nil && address.Base.Kind == term.ElemAddr {
			return whole
		} else if whole != nil {
			for _, e := range whole.Entries {
				if e.Step.Kind == summary.Field && e.Step.Name == address.Step.Name {
					return e.Value
				}
			}
		}
		return nil
	}
	return s.Content(address)
}

// IsHandle reports whether holding t is holding the handle.
func (s *State) IsHandle(t *term.Term) bool {
	handle := s.Ob.Handle
	id := t.Identity()
	if id == handle || s.IsCopy(id) || id.Kind == term.ElemAddr && id.Base.Identity() == handle {
		return true
	}
	return s.Ob.Loose && id.Kind != term.Constant && (handle.DerivesFrom(id) || term.Alike(id, handle))
}

// IsCopy reports whether t is a copy of the struct that the handle points to,
// which its methods release just as well.
func (s *State) IsCopy(t *term.Term) bool {
	return t.Kind == term.Deref && t.Base == s.Ob.Handle && s.Ob.ByMethod
}

// Reaches reports whether t is the handle or one of its holders.
func (s *State) Reaches(t *term.Term) bool {
	if s.Ob.Handle == nil {
		return false
	}
	*s.Searches++
	return s.search(t)
}

func (s *State) search(t *term.Term) bool {
	if t.Kind == term.Constant || t.Searched == *s.Searches {
		return false
	}
	if t.Searched = *s.Searches; s.IsHandle(t) {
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

// HasHandleAsElement reports whether the handle is in, or is part of, an element of a slice, array or map.
func (s *State) HasHandleAsElement(container *term.Term) bool {
	if s.Ob.Handle == nil {
		return false
	}
	if container.Size != nil && container.Size.IsZero() && container.Kind == term.View {
		return false // as in files[:0]
	}
	container = container.Unbox()
	for t := s.Ob.Handle; t.IsPath(); t = t.Base {
		if t.Kind == term.ElemAddr && t.Base == container || t.Kind == term.Element && (t.Base == container || t.Base.Base == container) {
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
		return (!c.Object.Local || slices.Contains(s.Shared, c.Object)) && s.leadsToHandle(c.Content)
	})
}

// leadsToHandle reports whether t holds the handle, or is something inside the handle or one of its holders.
func (s *State) leadsToHandle(t *term.Term) bool {
	return t.Object().Root == s.Ob.Handle || s.Reaches(t) || t.IsAddress() && s.Reaches(t.Object())
}

// Holds reports whether an operand of the call leads to the handle.
func (c *Call) Holds(s *State) bool {
	return c.Value != nil && s.leadsToHandle(c.Value) || slices.ContainsFunc(c.Args, s.leadsToHandle)
}
