package memory

import (
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// havocked returns t, the value of the field or global of that name, with a new symbol
// for each scalar in it that writes can change. If there is none, it returns t itself.
func (h *Heap) havocked(s *state.State, t *term.Term, name string, writes *summary.Writes) *term.Term {
	if !h.Spend() {
		return t
	}
	if t.Kind != term.Aggregate {
		if canAssign(writes, name, t) && !t.IsPath() && isChangeable(s, t, writes) {
			unknown := h.Terms.Symbol(hash.Mix(t.Shape, 6))
			unknown.WasZero = t.IsZero() || t.WasZero
			return unknown
		}
		return t
	}
	base, entries, changed := h.havocked(s, t.Base, name, writes), t.Entries, false
	for i, e := range t.Entries {
		if value := h.havocked(s, e.Value, e.Step.Name, writes); value != e.Value {
			if !changed {
				entries, changed = slices.Clone(entries), true
			}
			entries[i].Value = value
		}
	}
	if base == t.Base && !changed {
		return t
	}
	return h.Terms.New(term.Term{Kind: term.Aggregate, Base: base, Entries: entries, Shape: t.Shape})
}

func assignsNothing(writes *summary.Writes) bool { return !writes.All && len(writes.Names) == 0 }

// canAssign reports whether writes can reach the place of that name, which holds t.
func canAssign(writes *summary.Writes, name string, t *term.Term) bool {
	if writes.Has(name) {
		return true
	}
	// A zero may be a whole struct, any field of which can be written.
	return t.IsZero() && name == "" && len(writes.Names) > 0
}

// isChangeable reports whether t is a flag, a status or a nil, as opposed to something with an identity.
func isChangeable(s *state.State, t *term.Term, writes *summary.Writes) bool {
	switch {
	case t.Kind == term.Constant, t.Kind == term.Operation:
		return true
	case t.Kind != term.Symbol && !t.IsPath(), t.Local:
		return false // an object, a closure or the like
	case s.Ob.Handle != nil && s.Ob.Handle.DerivesFrom(t):
		return false // the way to the handle
	}
	switch known := s.RangeOf(t); {
	case known.IsZero():
		return true
	case known.IsAny():
		return false // there is nothing to drop
	}
	return t.Type != nil && isScalar(t.Type, writes)
}

// isScalar reports whether a value of type t is an error, a flag, a string or a number that is no handle.
// An integer that could be one, such as a descriptor, counts only if the callee's writes are known by name.
func isScalar(t types.Type, writes *summary.Writes) bool {
	if ir.IsError(t) {
		return true
	}
	basic, ok := t.Underlying().(*types.Basic)
	if !ok || basic.Kind() == types.UnsafePointer {
		return false
	}
	return !ir.CanHold(basic, true) || writes != nil && !writes.All
}
