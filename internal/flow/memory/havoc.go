package memory

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// maxHops bounds the pointers from an argument to a variable that a call is taken to change.
// The slice of arguments makes it one to a in rows.Scan(&a), and two in rows.Scan(&field{out: &a}).
// A variable that is further off keeps its value.
const maxHops = 2

// HavocBy drops what a call can have changed, as the first pass has found it in the callee's own package.
func (h *Heap) HavocBy(s *state.State, c *state.Call) {
	args, writes := c.Args, h.First.WritesOf(c.Callee)
	if writes == nil {
		if spares := h.Model.SummaryOf(c.Callee).Spares; spares != 0 {
			args = make([]*term.Term, 0, 8)
			for i, arg := range c.Args {
				if spares>>i&1 == 0 {
					args = append(args, arg)
				}
			}
		}
	}
	h.Havoc(s, args, writes)
}

// Havoc drops what a callee with these writes can have changed. A nil writes is that of a callee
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
	if writes != nil {
		if assignsNothing(writes) {
			return
		}
		for i, c := range s.Memory {
			if s.IsVisible(c.Object) {
				s.Memory[i].Content = h.havocked(s, c.Content, c.Object.LastGlobal(), writes)
			}
		}
	}
	h.havocConstrained(s, writes, func(_ state.Constraint, address *term.Term, name string) bool {
		return writes.Has(name) && (writes != nil || slices.ContainsFunc(objects, address.DerivesFrom))
	})
}

// havocThrough havocs what t points to, and the local objects that it leads to,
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

// HavocAt drops what writes can change of the value at an address. With nil writes that is every flag, number and nil in it.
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

// HavocElements drops what is known of the flags and numbers in a slice that is written to.
func (h *Heap) HavocElements(s *state.State, slice *term.Term) {
	if slice = slice.Unbox(); s.Content(slice.Object()) != nil {
		h.HavocAt(s, slice, nil)
	}
}

// HavocAssigned havocs the variables that a literal assigns, at once and after each later call.
// It is for a literal that runs at some time that is not known. Free has the addresses that it captures.
func (h *Heap) HavocAssigned(s *state.State, fn *ssa.Function, free []*term.Term) {
	if fn.Parent() == nil {
		return
	}
	for _, i := range h.IR.Family(fn).Assigned[fn] {
		h.HavocAt(s, free[i], nil)
		s.MarkVolatile(free[i])
	}
}

// HavocCaptured havocs the fields and elements that a literal can assign through its captured variables.
func (h *Heap) HavocCaptured(s *state.State, literal *ssa.Function, free []*term.Term) {
	writes := &h.First.Of(literal).Writes
	if assignsNothing(writes) {
		return
	}
	for _, variable := range free {
		value := h.Load(s, variable)
		isZeroStruct := value.IsZero() && ir.IsStruct(ir.Pointee(variable.OriginType()))
		if value.Kind == term.Aggregate || isZeroStruct {
			h.HavocAt(s, variable, writes)
		} else {
			h.havocThrough(s, value, writes, 0)
		}
	}
}

// HavocGlobals drops what is known of the flags, numbers and nils in some package-level variables.
func (h *Heap) HavocGlobals(s *state.State, names []string) {
	for _, name := range names {
		variable := h.Terms.Global(name)
		if s.Content(variable) != nil {
			h.HavocAt(s, variable, nil)
		}
		h.havocConstrained(s, nil, func(_ state.Constraint, address *term.Term, _ string) bool {
			return address.Object() == variable
		})
	}
}

// HavocShared drops what a path has learnt, since it last took a lock, of the fields and variables that the
// package assigns. It is for when the path gives a lock up: another goroutine can change them then.
// Where the path has taken none, what has led to the acquire stays, since it often decides the release too.
//
//	if q.closed { ... }
//	q.wake.Wait()
//	if q.closed { ... } // it can be now
func (h *Heap) HavocShared(s *state.State) {
	h.havocAssignedElsewhere(s, func(c state.Constraint, _ string) bool {
		return c.Since >= s.LockedAt && (s.LockedAt > 0 || !c.Of.TestedBefore)
	})
}

// HavocRetested is for an instruction that waits for other goroutines: a lock, a wait or a receive. Of the fields and
// variables that the package assigns, it drops what is known of those that the function tests both before and after.
func (h *Heap) HavocRetested(s *state.State, at ssa.Instruction) {
	if names := h.First.Retested(at); len(names) > 0 {
		h.havocAssignedElsewhere(s, func(_ state.Constraint, name string) bool { return slices.Contains(names, name) })
	}
}

func (h *Heap) havocAssignedElsewhere(s *state.State, chosen func(c state.Constraint, name string) bool) {
	h.havocConstrained(s, nil, func(c state.Constraint, address *term.Term, name string) bool {
		return chosen(c, name) && s.IsVisible(address.Object()) && h.IR.IsAssigned(address.Step.Var(), name)
	})
}

// A chooser picks the places to havoc, by the constraint on the value, the address, and the name of the field or global.
type chooser func(c state.Constraint, address *term.Term, name string) bool

// havocConstrained gives a new value to each chosen place that still has the value that
// it had at entry, if something is known of that value and it has no identity.
func (h *Heap) havocConstrained(s *state.State, writes *summary.Writes, chosen chooser) {
	for _, c := range s.Constraints {
		address, name := term.AddressOfPath(c.Of)
		if address == nil || !chosen(c, address, name) {
			continue
		}
		if isChangeable(s, c.Of, writes) && h.Load(s, address) == c.Of {
			h.Write(s, address, h.Terms.Symbol(c.Of.Shape))
		}
	}
}
