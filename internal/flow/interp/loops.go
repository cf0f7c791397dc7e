package interp

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// skipsElements reports whether the false edge of block would pass by a loop
// over a slice or map that is known to hold the handle, and so is not empty.
func (m *Machine) skipsElements(s *state.State, block *ssa.BasicBlock) bool {
	f := s.Top()
	header := block
	switch {
	case s.Ob.Count <= 0:
		return false
	case ir.IsCountingBody(block.Succs[0]) && !block.Succs[0].Dominates(block):
		header = block.Succs[0]
	case !f.Entering || f.Body.Loop(block).Has(block.Succs[1]):
		return false
	}
	loop := f.Body.Loop(header)
	for _, b := range f.Body.Fn.Blocks {
		if b != header && !loop.Has(b) {
			continue
		}
		for _, instr := range b.Instrs {
			if container := m.peek(s, ir.Indexed(instr)); container != nil && isNonEmpty(m.Run, s, container) {
				return true
			}
			// The element may be read in a literal, such as those that cgo makes.
			if literal, ok := instr.(*ssa.MakeClosure); ok && slices.ContainsFunc(literal.Bindings, func(v ssa.Value) bool {
				variable := m.peek(s, v)
				return variable != nil &&
					(s.HasHandleAsElement(m.Heap.Load(s, variable)) || s.HoldsInElement(variable, summary.MaxDepth))
			}) {
				return true
			}
		}
	}
	return false
}

// isNonEmpty reports whether a container has the handle in it, or is itself what was acquired.
func isNonEmpty(r *state.Run, s *state.State, container *term.Term) bool {
	return s.HasHandleAsElement(container) || r.Goal.IsOwed() && container.Identity() == s.Ob.Handle
}

// peek returns the value that v would have if it were computed now, where that takes only loads.
func (m *Machine) peek(s *state.State, v ssa.Value) *term.Term {
	if v == nil {
		return nil
	}
	if t := s.Top().Lookup(v); t != nil {
		return t
	}
	switch v := v.(type) {
	case *ssa.Global:
		return m.value(s, v)
	case *ssa.UnOp:
		if address := m.peek(s, v.X); address != nil && v.Op == token.MUL {
			return m.Heap.Load(s, address)
		}
	case *ssa.FieldAddr:
		if pointer := m.peek(s, v.X); pointer != nil {
			return term.AddressOf(pointer, m.IR.FieldStep(v.X.Type(), v.Field), nil)
		}
	case *ssa.Convert:
		return m.peek(s, v.X)
	case *ssa.ChangeType:
		return m.peek(s, v.X)
	}
	return nil
}
