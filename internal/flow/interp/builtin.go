package interp

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// builtin returns the result of a call of a built-in function.
func (m *Machine) builtin(s *state.State, c *state.Call, name string) *term.Term {
	switch name {
	case "len":
		if _, isChan := ir.CoreType(c.Source(0).Type()).(*types.Chan); !isChan && !ir.IsMap(c.Source(0).Type()) {
			return m.Terms.LengthOf(c.Args[0])
		}
	case "append":
		m.readsView(s, c.Instr, c.Args[1])
		return m.appendTo(s, c)
	case "copy":
		m.readsView(s, c.Instr, c.Args[0])
		m.readsView(s, c.Instr, c.Args[1])
		m.Heap.HavocElements(s, c.Args[0])
		for _, value := range m.elements(s, c.Args[1], c.Source(1).Type()) {
			m.Effects.Store(s, term.AddressOf(c.Args[0], term.ElementStep, m.Terms.AnyIndex()), value)
		}
	case "recover":
		return m.recover(s, c)
	case "ssa:wrapnilchk", "SliceData":
		return c.Args[0]
	case "Slice":
		if c.Args[0].Kind != term.Constant {
			return m.Terms.New(term.Term{Kind: term.View, Base: c.Args[0].Identity(), Size: c.Args[1], Shape: c.Args[0].Shape})
		}
	case "Add":
		return term.AddressOf(c.Args[0].Object(), term.ElementStep, m.Terms.AnyIndex())
	case "String":
		m.Effects.Lend(s, c.Args[0], state.Loan{Call: c.Instr}) // callers cannot release a string
		if c.Args[0].Kind != term.Constant {
			return m.Terms.New(term.Term{Kind: term.View, Base: c.Args[0].Identity(), Size: c.Args[1], Shape: c.Args[0].Shape})
		}
	}
	return m.Terms.Symbol(c.ID)
}

// readsView notes that an instruction reads or writes what t views, if t is a slice or string over some memory.
func (m *Machine) readsView(s *state.State, instr ssa.Instruction, t *term.Term) {
	if t.Kind == term.View {
		m.Client.Accessed(s, instr, t)
	}
}

// elements returns the values that a slice can hold, if they can be handles.
func (m *Machine) elements(s *state.State, slice *term.Term, t types.Type) []*term.Term {
	sliceType, ok := ir.CoreType(t).(*types.Slice)
	if !ok || slice.Kind == term.Constant || !ir.CanHold(sliceType.Elem(), true) {
		return nil
	}
	var values []*term.Term
	content := m.Heap.Load(s, slice)
	if content.Kind == term.Aggregate {
		for _, e := range content.Entries {
			values = append(values, e.Value)
		}
		content = content.Base
	}
	if content.Kind != term.Constant {
		values = append(values, m.Heap.Project(s, content, term.ElementStep, m.Terms.LooseIndex(-1)))
	}
	return values
}

func (m *Machine) appendTo(s *state.State, c *state.Call) *term.Term {
	old, more := c.Args[0], c.Args[1]
	sliceType, ok := ir.CoreType(c.Source(0).Type()).(*types.Slice)
	if !ok || !ir.CanHold(sliceType.Elem(), true) {
		if old.Unbox().Local {
			// It may grow in place, so the result can still be the handle.
			m.Heap.HavocElements(s, old)
			return m.Terms.New(term.Term{Kind: term.View, Base: old.Unbox(), Shape: old.Shape})
		}
		return m.Terms.Symbol(c.ID)
	}
	content := m.Heap.Load(s, old)
	for _, value := range m.elements(s, more, c.Source(1).Type()) {
		content = s.With(content, term.Entry{Step: term.ElementStep, Index: m.Terms.AnyIndex(), Value: value})
	}
	if content.IsZero() {
		return m.Terms.Symbol(c.ID)
	}
	t := s.NewObject(c.ID, content)
	if isShifted(old) {
		t = m.Terms.New(term.Term{Kind: term.View, Base: t, N: 1, Shape: t.Shape}) // its indices are not those of the content
	}
	if !s.Admits(m.Terms.LengthOf(more), summary.False) {
		s.Constrain(m.Terms.LengthOf(t), summary.AtLeast(1))
	}
	return t
}
