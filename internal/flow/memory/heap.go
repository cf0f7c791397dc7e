package memory

import (
	"go/types"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// A Heap reads and writes the memory of the states of one run.
type Heap struct {
	*state.Run
	Relevance state.Relevance // picks among the closures that an element may be
}

// Load returns the value at an address: what the path wrote there, or else a term for what was there at entry.
func (h *Heap) Load(s *state.State, address *term.Term) *term.Term {
	switch address = address.Unbox(); address.Kind {
	case term.FieldAddr, term.ElemAddr:
		return h.Project(s, h.Load(s, address.Base), address.Step, address.Index)
	case term.Constant:
		return address
	case term.Union:
		return address.Each(func(part *term.Term) *term.Term { return h.Load(s, part) })
	}
	if content := s.Content(address); content != nil {
		return content
	}
	return address.Derive(term.Deref, term.DerefStep, nil, 0)
}

// Write changes the value at an address. It tells nobody, and leaves pure results as they are. A write through nil is lost.
func (h *Heap) Write(s *state.State, address, value *term.Term) {
	switch address = address.Unbox(); address.Kind {
	case term.FieldAddr, term.ElemAddr:
		h.Write(s, address.Base, s.With(h.Load(s, address.Base), term.Entry{Step: address.Step, Index: address.Index, Value: value}))
	case term.Constant:
	default:
		s.SetContent(address, value)
	}
}

// Project returns a field or element of a struct or array value. The index is nil for a field.
func (h *Heap) Project(s *state.State, whole *term.Term, step *summary.Step, index *term.Term) *term.Term {
	switch whole = whole.Unbox(); {
	case whole.Kind == term.Constant, !h.Spend():
		return h.Terms.Constant(0)
	case whole.Kind == term.Union:
		return whole.Each(func(part *term.Term) *term.Term { return h.Project(s, part, step, index) })
	case whole.Kind != term.Aggregate && step.Kind == summary.Field:
		return whole.Derive(term.Field, step, nil, 0)
	case whole.Kind != term.Aggregate:
		return whole.Derive(term.Element, step, index, 0)
	}
	var candidates []*term.Term // the entries that may be at the index
	for i, e := range whole.Entries {
		switch {
		case e.Step.Kind != step.Kind || e.Step.Name != step.Name:
		case e.Index == index:
			if !h.mayBeReplaced(e, whole.Entries[i+1:]) {
				return e.Value
			}
			candidates = append(candidates, e.Value)
		case e.Index.Kind != term.Constant || index.Kind != term.Constant:
			candidates = append(candidates, e.Value)
		}
	}
	if len(candidates) == 0 {
		return h.Project(s, whole.Base, step, index)
	}
	return h.someElement(s, whole, candidates, index)
}

// ValueAt returns the value at a place, starting from the value of its root.
// A place has no indices, so an element on the way is any one.
func (h *Heap) ValueAt(s *state.State, t *term.Term, place summary.Place) *term.Term {
	var address *term.Term
	for i := range place.Path {
		step := &place.Path[i]
		if t = t.Unbox(); t.Kind == term.Wrap {
			t = t.Base
		}
		switch step.Kind {
		case summary.Deref:
			address, t = t, h.Load(s, t)
		case summary.Field, summary.Element:
			var index *term.Term
			if step.Kind == summary.Element {
				index = h.Terms.LooseIndex(-1)
			}
			if t = h.Project(s, t, step, index); address != nil {
				address = term.AddressOf(address, step, index)
			}
		}
	}
	if place.Address && address != nil {
		return address
	}
	return t
}

// FieldOf returns a field of the struct that a value of type t is or points to.
func (h *Heap) FieldOf(s *state.State, value *term.Term, t types.Type, name string) *term.Term {
	if ir.Pointee(t) != t {
		value = h.Load(s, value)
	}
	return h.Project(s, value, &summary.Step{Kind: summary.Field, Name: name}, nil)
}
