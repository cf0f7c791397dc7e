package memory

import (
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// A Heap reads and writes the memory of the states of one run.
type Heap struct {
	*state.Run
	Relevance state.Relevance
}

// Load returns the value at an address.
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

// Write changes the value at an address, and has no other effect.
func (h *Heap) Write(s *state.State, address, value *term.Term) {
	switch address = address.Unbox(); address.Kind {
	case term.FieldAddr, term.ElemAddr:
		h.Write(s, address.Base, s.With(h.Load(s, address.Base), term.Entry{Step: address.Step, Index: address.Index, Value: value}))
	case term.Constant:
	default:
		s.SetContent(address, value)
	}
}

// Project returns a field or element of a struct or array value.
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
	var candidates []*term.Term
	for i, e := range whole.Entries {
		switch {
		case e.Step.Kind != step.Kind || e.Step.Name != step.Name:
		case e.Index == index:
			if index == nil || index.Kind != term.Constant || !h.Goal.IsOwed() || !slices.ContainsFunc(whole.Entries[i+1:], term.Entry.IsAtUnknownIndex) {
				return e.Value
			}
			candidates = append(candidates, e.Value) // it may have been replaced since
		case e.Index.Kind != term.Constant || index.Kind != term.Constant:
			candidates = append(candidates, e.Value)
		}
	}
	if len(candidates) == 0 {
		return h.Project(s, whole.Base, step, index)
	}
	return h.someElement(s, whole, candidates, index)
}

// someElement returns the element at an index that may be that of any of the
// candidates. It is taken to be the one that matters, since a loop that visits
// one element visits them all.
func (h *Heap) someElement(s *state.State, whole *term.Term, candidates []*term.Term, index *term.Term) *term.Term {
	if h.Goal.Everything {
		// A loop would multiply them.
		candidates = candidates[max(0, len(candidates)-2*term.MaxParts):]
		if whole.Base.Kind != term.Constant {
			candidates = append(candidates, h.Project(s, whole.Base, term.ElementStep, index))
		}
		return term.OneOf(candidates)
	}
	var chosen *term.Term
	for _, c := range candidates {
		if c.Unbox().Kind == term.Closure && h.Relevance.MayRelease(s, c) {
			chosen = c
			break
		}
		if s.Reaches(c) {
			chosen = c
		}
	}
	if chosen == nil {
		return whole.Derive(term.Element, term.ElementStep, index, 0)
	}
	h.notePick(s, chosen != candidates[0])
	s.Ob.Vague = true
	return chosen
}

// ValueAt returns the value at a place, starting from the value of its root.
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

// notePick notes that an element has been taken for the handle, or for what holds it.
func (h *Heap) notePick(s *state.State, hasOthersBefore bool) {
	if s.Ob.Count == 0 || s.Ob.At == nil {
		return
	}
	element, at := &s.Ob.Element, s.Current()
	element.Picked, element.Later = true, hasOthersBefore || h.IR.LoopAround(s.Ob.At, ir.AnyLoop) != nil
	if sweep := h.IR.SweepAround(at); sweep != nil && sweep.Reads(at) && (s.Ob.At.Parent() != at.Parent() || !sweep.Has(s.Ob.At.Block())) {
		element.Sweep = sweep
	}
}
