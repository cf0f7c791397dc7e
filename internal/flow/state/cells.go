package state

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// A Cell holds the content of the whole object that a pointer, slice or map refers to.
type Cell struct{ Object, Content *term.Term }

// Content returns what object refers to, if this path wrote it. Otherwise it returns nil.
func (s *State) Content(object *term.Term) *term.Term {
	for i := len(s.Memory) - 1; i >= 0 && object.HasCell; i-- {
		if s.Memory[i].Object == object {
			return s.Memory[i].Content
		}
	}
	return nil
}

// SetContent replaces all that object refers to.
func (s *State) SetContent(object, content *term.Term) {
	for i := len(s.Memory) - 1; i >= 0 && object.HasCell; i-- {
		if s.Memory[i].Object == object {
			s.Memory[i].Content = content
			return
		}
	}
	s.Memory, object.HasCell = append(s.Memory, Cell{object, content}), true
}

// Stored returns what this path wrote at an address, or nil. For an element, or a field
// of one, it returns the whole array. Unlike a load, it derives no term and picks no element.
func (s *State) Stored(address *term.Term) *term.Term {
	switch address = address.Unbox(); address.Kind {
	case term.ElemAddr:
		return s.Stored(address.Base)
	case term.FieldAddr:
		whole := s.Stored(address.Base)
		if whole == nil || address.Base.Kind == term.ElemAddr {
			return whole
		}
		for _, e := range whole.Entries {
			if e.Step.Kind == summary.Field && e.Step.Name == address.Step.Name {
				return e.Value
			}
		}
		return nil
	}
	return s.Content(address)
}

// NewObject returns a pointer to a new local object. A nil content is unknown.
func (s *State) NewObject(shape uint64, content *term.Term) *term.Term {
	t := s.terms.Symbol(shape)
	t.Local = true
	s.setConstraint(t, summary.AtLeast(1))
	if content != nil {
		s.SetContent(t, content)
	}
	return t
}

// Share notes that code out of sight can reach an object. One that is not local it always can.
func (s *State) Share(object *term.Term) {
	if object.Local && !slices.Contains(s.Shared, object) {
		s.Shared = append(s.Shared, object)
	}
}

// IsVisible reports whether other code can reach an object: it was not made on this path, or has been shared.
func (s *State) IsVisible(object *term.Term) bool {
	return !object.Local || slices.Contains(s.Shared, object)
}

// MarkVolatile notes that any later call may assign the variable at an address.
func (s *State) MarkVolatile(variable *term.Term) {
	if !slices.Contains(s.Volatile, variable) {
		s.Volatile = append(s.Volatile, variable)
	}
}

// maxEntries bounds the fields and elements that an aggregate remembers, since each store copies them.
// Past it only inputs and holders of the handle are kept, and the other values become unknown.
const maxEntries = 48

// With returns whole with one field or element replaced. It changes neither whole nor memory.
func (s *State) With(whole *term.Term, e term.Entry) *term.Term {
	base, entries := whole, []term.Entry(nil)
	if whole.Kind == term.Aggregate {
		base, entries = whole.Base, whole.Entries
	}
	kept := make([]term.Entry, 0, len(entries)+1)
	for _, old := range entries {
		if old.Step.Kind != e.Step.Kind || old.Step.Name != e.Step.Name || old.Index != e.Index {
			kept = append(kept, old)
		}
	}
	if len(kept) >= maxEntries {
		kept = s.thinOut(kept)
		if base.Kind == term.Constant {
			base = s.terms.Symbol(whole.Shape) // what was dropped is not zero
		}
	}
	return s.terms.New(term.Term{Kind: term.Aggregate, Base: base, Entries: append(kept, e), Shape: base.Shape})
}

// thinOut drops the entries that are no input and do not hold the handle.
func (s *State) thinOut(entries []term.Entry) []term.Entry {
	return slices.DeleteFunc(entries, func(e term.Entry) bool {
		if e.Value.Rooted() || s.Reaches(e.Value) {
			return false
		}
		if variable := e.Value.Unbox(); e.Value.Kind == term.Box && variable.Object().Local {
			s.MarkVolatile(variable) // it can be assigned through the list, as in rows.Scan(&a, &b, ...)
		}
		return true
	})
}
