package state

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

func (s *State) Size() int { return len(s.Constraints) + len(s.Memory) + len(s.Top().Registers) }

// MarkTestedBefore protects the latest facts before an acquire, which often decide its release too.
func (s *State) MarkTestedBefore() {
	const latest = 8
	for _, f := range s.Constraints[max(0, len(s.Constraints)-latest):] {
		f.Of.TestedBefore = !f.Of.Local
	}
}

func (s *State) Share(object *term.Term) {
	if object.Local && !slices.Contains(s.Shared, object) {
		s.Shared = append(s.Shared, object)
	}
}

// maxEntries bounds the fields and elements that an aggregate remembers.
const maxEntries = 48

// Content returns what object refers to, if this path wrote it.
func (s *State) Content(object *term.Term) *term.Term {
	for i := len(s.Memory) - 1; i >= 0; i-- {
		if s.Memory[i].Object == object {
			return s.Memory[i].Content
		}
	}
	return nil
}

func (s *State) SetContent(object, content *term.Term) {
	for i := len(s.Memory) - 1; i >= 0; i-- {
		if s.Memory[i].Object == object {
			s.Memory[i].Content = content
			return
		}
	}
	s.Memory = append(s.Memory, Cell{object, content})
}

// With returns whole with one field or element replaced.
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
		kept = slices.DeleteFunc(kept, func(old term.Entry) bool {
			if old.Value.Rooted() || s.Reaches(old.Value) {
				return false
			}
			if variable := old.Value.Unbox(); old.Value.Kind == term.Box && variable.Object().Local && !slices.Contains(s.Volatile, variable) {
				s.Volatile = append(s.Volatile, variable) // it can be assigned through the list
			}
			return true
		})
		if base.Kind == term.Constant {
			base = term.NewSymbol(whole.Shape)
		}
	}
	return &term.Term{Kind: term.Aggregate, Base: base, Entries: append(kept, e), Shape: base.Shape}
}

// NewObject returns a pointer to a new local object. A nil content is unknown.
func (s *State) NewObject(shape uint64, content *term.Term) *term.Term {
	t := term.NewSymbol(shape)
	t.Local = true
	s.Constraints = append(s.Constraints, Constraint{t, summary.AtLeast(1), s.Length})
	if content != nil {
		s.Memory = append(s.Memory, Cell{t, content})
	}
	return t
}
