package merge

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// These bound a state, since each fork copies it and each merge hashes it. What is
// dropped past them is unknown from then on, which opens more paths and closes none.
const (
	maxConstraints = 48 // how many constraints a state keeps if it can spare the rest
	maxRegisters   = 64 // the same for registers, in a run that follows every input
	maxRough       = 12 // the same for both, in a rough run
)

// Collect drops the registers, objects and constraints that the rest of the path cannot read.
// Afterwards each term that it reached from a register, a deferred call, an input or the handle has Live == w.Epoch.
func (w *Worklist) Collect(s *state.State) {
	w.Epoch++
	dropDeadRegisters(s)
	w.markRoots(s)
	s.DropPureResults(func(r state.PureResult) bool {
		return slices.ContainsFunc(r.Args, func(t *term.Term) bool { return !w.isLive(t) })
	})
	for _, r := range s.PureResults {
		w.mark(s, r.Result)
	}

	dead := func(t *term.Term) bool { return t.Live != w.Epoch }
	s.Memory = slices.DeleteFunc(s.Memory, func(c state.Cell) bool { return dead(c.Object) })
	s.Constraints = slices.DeleteFunc(s.Constraints, func(c state.Constraint) bool { return !w.isLive(c.Of) })
	w.dropOldConstraints(s)
	s.Balances = slices.DeleteFunc(s.Balances, func(b state.Balance) bool { return b.Count == 0 && !w.mayBeHandle(b) })
	// Other states share these two lists.
	if slices.ContainsFunc(s.Shared, dead) {
		s.Shared = slices.DeleteFunc(slices.Clone(s.Shared), dead)
	}
	if slices.ContainsFunc(s.Volatile, dead) {
		s.Volatile = slices.DeleteFunc(slices.Clone(s.Volatile), dead)
	}
}

func dropDeadRegisters(s *state.State) {
	for i := range s.Frames {
		f := &s.Frames[i]
		next := f.Next
		if i+1 < len(s.Frames) && s.Frames[i+1].Role == state.LoopBody {
			next-- // the call of the iterator runs again
		}
		f.Registers = slices.DeleteFunc(f.Registers, func(reg state.Register) bool {
			if f.Unwinding != nil {
				return !reg.Info.Always // only the block that follows a recover is left to run
			}
			return !f.Body.LiveAt(reg.Info, f.Block, next)
		})
	}
}

// markRoots marks all that the function, its deferred calls or its caller can still come by.
func (w *Worklist) markRoots(s *state.State) {
	for i := range s.Frames {
		for _, reg := range s.Frames[i].Registers {
			w.mark(s, reg.Term)
		}
		for _, d := range s.Frames[i].Defers {
			w.mark(s, d.Value)
			w.markAll(s, d.Args)
		}
	}
	w.markAll(s, w.Params)
	w.markAll(s, w.Free)
	w.mark(s, w.Recovered)
	for _, c := range s.Memory {
		// A path such as arg0.next can be derived again, though no register holds it.
		if c.Object.Rooted() || !c.Object.Local && w.isLive(c.Object) {
			w.mark(s, c.Object)
		}
	}
	w.mark(s, s.Ob.Handle)
}

func (w *Worklist) markAll(s *state.State, terms []*term.Term) {
	for _, t := range terms {
		w.mark(s, t)
	}
}

// mark marks t, all that it is made of, and what the path has stored under those. A nil t is nothing.
func (w *Worklist) mark(s *state.State, t *term.Term) {
	for ; t != nil && t.Live != w.Epoch; t = t.Base {
		t.Live = w.Epoch
		w.mark(s, t.Index)
		w.mark(s, t.Size)
		w.markAll(s, t.Parts)
		for _, e := range t.Entries {
			w.mark(s, e.Index)
			w.mark(s, e.Value)
		}
		if t.Kind == term.Symbol || t.IsPath() {
			w.mark(s, s.Content(t))
		}
	}
}

// isLive reports whether the rest of the path can come by t: it is marked, or can be derived again from what is.
func (w *Worklist) isLive(t *term.Term) bool {
	switch {
	case t.Live == w.Epoch:
		return true
	case t.Kind == term.Constant, t.Lasting, t.LastGlobal() != "":
		return true // any instruction can name it
	case t.Base == nil:
		return false
	}
	return w.isLive(t.Base) && (t.Index == nil || w.isLive(t.Index))
}

// mayBeHandle reports whether a balance is of a lock with the handle's name that the path can still come by.
// Such a balance is kept at 0, since it shows that the path has acquired that lock in its own right.
func (w *Worklist) mayBeHandle(b state.Balance) bool {
	return w.Goal.Keyed && b.Name == w.Goal.Name && w.isLive(b.Handle)
}

// dropOldConstraints drops the oldest constraints that can be spared, from a state that has too many.
func (w *Worklist) dropOldConstraints(s *state.State) {
	limit := maxConstraints
	if w.Goal.Rough {
		limit = maxRough
	}
	s.Constraints = dropFirst(s.Constraints, len(s.Constraints)-limit, func(c state.Constraint) bool { return w.canSpare(s, c.Of) })
}

// canSpare reports whether a constraint on t is unlikely to bear on the handle.
func (w *Worklist) canSpare(s *state.State, t *term.Term) bool {
	switch {
	case t.Kind == term.Symbol:
		return false // these go with their registers; it is those on fields that pile up
	case t.TestedBefore, w.watches(t):
		return false
	}
	return s.Ob.Handle == nil || !s.Ob.Handle.DerivesFrom(t)
}

// lighten drops the older registers that do not bear on the answer, from a state that has many. That
// opens paths which the code cannot take, so it is only for runs that report nothing.
func (w *Worklist) lighten(s *state.State) {
	var limit int
	switch {
	case len(s.Frames) > 1:
		return
	case w.Goal.Rough && s.Ob.Handle != nil && !w.Goal.Keyed:
		limit = maxRough
	case w.Goal.Everything:
		limit = maxRegisters
	default:
		return
	}
	f := s.Top()
	f.Registers = dropFirst(f.Registers, len(f.Registers)-limit, func(reg state.Register) bool {
		mayGetInput := w.Goal.Everything && reg.Term.Local
		return isPlain(s, reg.Term) && !mayGetInput && w.Tracked.precisionOf(reg.Info.Value) == Untracked
	})
}

// isPlain reports whether t leads to nothing, and tells nothing of the acquire.
func isPlain(s *state.State, t *term.Term) bool {
	switch {
	case t.FromAcquire || t.TestedBefore:
		return false
	case t.Kind == term.Symbol:
		return t.Place == nil && s.Content(t) == nil
	case t.Kind == term.Constant:
		return true
	}
	return t.Type != nil && ir.IsBool(t.Type) && !t.TestsAcquire()
}

// dropFirst deletes, in place, the first n items that can be spared.
func dropFirst[T any](items []T, n int, canSpare func(T) bool) []T {
	if n <= 0 {
		return items
	}
	return slices.DeleteFunc(items, func(item T) bool {
		if n == 0 || !canSpare(item) {
			return false
		}
		n--
		return true
	})
}
