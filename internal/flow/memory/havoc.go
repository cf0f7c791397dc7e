package memory

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// HavocElements drops what is known of the flags and numbers in a slice that is written to.
func (h *Heap) HavocElements(s *state.State, slice *term.Term) {
	if slice = slice.Unbox(); s.Content(slice.Object()) != nil {
		h.HavocAt(s, slice, nil)
	}
}

// HavocAssigned forgets the variables that a literal assigns, now and after each later call.
func (h *Heap) HavocAssigned(s *state.State, fn *ssa.Function, free []*term.Term) {
	if fn.Parent() == nil {
		return
	}
	for _, i := range h.IR.Family(fn).Assigned[fn] {
		h.HavocAt(s, free[i], nil)
		if !slices.Contains(s.Volatile, free[i]) {
			s.Volatile = append(s.Volatile, free[i])
		}
	}
}

// maxHops bounds the pointers from an argument to a variable that a call is taken to change.
const maxHops = 2

// Havoc drops what a call can have changed. A nil writes is that of a callee
// whose body is out of sight, which is taken to change only what its arguments
// point to. Pointers that are not nil keep their values, so that a lock has
// the same access path before and after.
func (h *Heap) Havoc(s *state.State, args []*term.Term, writes *summary.Writes) {
	s.DropPureResultsAfterCall(args, writes)
	for _, variable := range s.Volatile {
		h.HavocAt(s, variable, nil)
	}
	var objects []*term.Term
	for i, arg := range args {
		if arg = arg.Unbox(); arg.Object().Kind == term.Constant {
			continue
		}
		objects = append(objects, arg)
		h.havocThrough(s, arg, writes.Of(i), maxHops)
	}
	if writes != nil && !writes.All && len(writes.Names) == 0 {
		return
	}
	if writes != nil {
		for i, c := range s.Memory {
			if !c.Object.Local || slices.Contains(s.Shared, c.Object) {
				s.Memory[i].Content = h.havocked(s, c.Content, c.Object.LastGlobal(), writes)
			}
		}
	}
	h.havocConstrained(s, writes, func(_ state.Constraint, address *term.Term, name string) bool {
		return writes.Has(name) && (writes != nil || slices.ContainsFunc(objects, address.DerivesFrom))
	})
}

// havocThrough blurs what t points to, and the local objects that it leads to,
// such as the variables in "rows.Scan(&a, &b)".
func (h *Heap) havocThrough(s *state.State, t *term.Term, writes *summary.Writes, hops int) {
	if t = t.Unbox(); t.Kind == term.Constant || !h.Spend() {
		return
	}
	if t.Kind == term.Closure {
		if t.Fn.Parent() != nil && hops == maxHops {
			h.HavocCaptured(s, t.Fn, t.Parts)
		}
		return
	}
	if t.Kind == term.Aggregate {
		for _, e := range t.Entries {
			h.havocThrough(s, e.Value, writes, hops)
		}
		return
	}
	if writes == nil {
		h.Observer.PassedOn(t)
	}
	if s.Content(t.Object()) == nil || hops < maxHops && !t.Object().Local {
		return
	}
	if t.Kind == term.FieldAddr && writes != nil && writes.Names[""] {
		h.HavocAt(s, t, nil) // the callee does not know that it is a field
	} else {
		h.HavocAt(s, t, writes)
	}
	if hops > 0 && t.Object().Local {
		h.havocThrough(s, h.Load(s, t), writes, hops-1)
	}
}

// HavocCaptured blurs the fields and elements that a literal can assign through its captured variables.
func (h *Heap) HavocCaptured(s *state.State, literal *ssa.Function, free []*term.Term) {
	writes := &h.Model.Summaries.Local(literal).Writes
	if !writes.All && len(writes.Names) == 0 {
		return
	}
	for _, variable := range free {
		if value := h.Load(s, variable); value.Kind == term.Aggregate || value.IsZero() && ir.IsStruct(ir.Pointee(variable.OriginType())) {
			h.HavocAt(s, variable, writes)
		} else {
			h.havocThrough(s, value, writes, 0)
		}
	}
}

func (h *Heap) HavocAt(s *state.State, address *term.Term, writes *summary.Writes) {
	name := ""
	if address.Kind == term.FieldAddr {
		name = address.Step.Name
	}
	old := h.Load(s, address)
	if content := h.havocked(s, old, name, writes); content != old {
		h.Write(s, address, content)
	}
}

// havocked returns t without the scalars that writes can change.
func (h *Heap) havocked(s *state.State, t *term.Term, name string, writes *summary.Writes) *term.Term {
	if !h.Spend() {
		return t
	}
	if t.Kind != term.Aggregate {
		// A zero may be a whole struct, any field of which can be written.
		changes := writes.Has(name) || t.IsZero() && name == "" && len(writes.Names) > 0
		if changes && !t.IsPath() && h.isChangeable(s, t, writes) {
			unknown := term.NewSymbol(hash.Mix(t.Shape, 6))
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
	return &term.Term{Kind: term.Aggregate, Base: base, Entries: entries, Shape: t.Shape}
}

// isChangeable reports whether t is a flag, a status or a nil, as opposed to something with an identity.
func (h *Heap) isChangeable(s *state.State, t *term.Term, writes *summary.Writes) bool {
	if t.Kind == term.Constant || t.Kind == term.Operation {
		return true
	}
	if t.Kind != term.Symbol && !t.IsPath() || t.Local || s.Ob.Handle != nil && s.Ob.Handle.DerivesFrom(t) {
		return false
	}
	if known := s.RangeOf(t); known.IsZero() || known.Equal(summary.Any()) {
		return known.IsZero()
	}
	if t.Type == nil {
		return false
	}
	basic, ok := t.Type.Underlying().(*types.Basic)
	return ir.IsError(t.Type) || ok && basic.Kind() != types.UnsafePointer && (!ir.CanHold(basic, true) || writes != nil && !writes.All)
}

// HavocGlobals drops what is known of the flags, numbers and nils in some package-level variables.
func (h *Heap) HavocGlobals(s *state.State, names []string) {
	for _, name := range names {
		variable := h.Terms.Global(name)
		if s.Content(variable) != nil {
			h.HavocAt(s, variable, nil)
		}
		h.havocConstrained(s, nil, func(c state.Constraint, address *term.Term, _ string) bool { return address.Object() == variable })
	}
}

// HavocShared drops what a path has learnt, since it last took a lock, of the fields and variables that the
// package assigns. It is for when the path gives a lock up: another goroutine can change them then.
//
//	if q.closed { ... }
//	q.wake.Wait()
//	if q.closed { ... } // it can be now
func (h *Heap) HavocShared(s *state.State) {
	h.havocConstrained(s, nil, func(c state.Constraint, address *term.Term, name string) bool {
		isShared := !address.Object().Local || slices.Contains(s.Shared, address.Object())
		return c.Since >= s.LockedAt && isShared && h.IR.IsAssigned(address.Step.Var(), name)
	})
}

// havocConstrained gives a new value to each chosen place of whose first value something is known, unless that has an identity.
func (h *Heap) havocConstrained(s *state.State, writes *summary.Writes, chosen func(c state.Constraint, address *term.Term, name string) bool) {
	for _, c := range s.Constraints {
		address, name := term.AddressOfPath(c.Of)
		if address != nil && chosen(c, address, name) && h.isChangeable(s, c.Of, writes) && h.Load(s, address) == c.Of {
			h.Write(s, address, term.NewSymbol(c.Of.Shape))
		}
	}
}
