package merge

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/term"
)

const maxConstraints = 48 // how many facts a state keeps if it can spare the rest

const maxRegisters = 64 // the same for the registers of a log

const maxSketched = 12 // and for both in a sketch

// Collect drops the registers, objects and facts that the rest of the path cannot read.
func (w *Worklist) Collect(s *state.State) {
	w.Epoch++
	for i := range s.Frames {
		f := &s.Frames[i]
		next := f.Next
		if i+1 < len(s.Frames) && s.Frames[i+1].Role == state.LoopBody {
			next-- // the call of the iterator runs again
		}
		f.Registers = slices.DeleteFunc(f.Registers, func(reg state.Register) bool {
			if f.Unwinding != nil {
				return !reg.Info.Always
			}
			return !f.Body.LiveAt(reg.Info, f.Block, next)
		})
		for _, reg := range f.Registers {
			w.mark(s, reg.Term)
		}
		for _, d := range f.Defers {
			w.mark(s, d.Value)
			w.markAll(s, d.Args)
		}
	}
	w.markAll(s, w.Params)
	w.markAll(s, w.Free)
	w.mark(s, w.Recovered)
	for _, c := range s.Memory {
		if c.Object.Rooted() || !c.Object.Local && w.isLive(c.Object) {
			w.mark(s, c.Object)
		}
	}
	w.mark(s, s.Ob.Handle)
	s.DropPureResults(func(a state.PureResult) bool {
		return slices.ContainsFunc(a.Args, func(t *term.Term) bool { return !w.isLive(t) })
	})
	for _, a := range s.PureResults {
		w.mark(s, a.Result)
	}
	dead := func(t *term.Term) bool { return t.Live != w.Epoch }
	s.Memory = slices.DeleteFunc(s.Memory, func(c state.Cell) bool { return dead(c.Object) })
	s.Constraints = slices.DeleteFunc(s.Constraints, func(f state.Constraint) bool { return !w.isLive(f.Of) })
	excess := len(s.Constraints) - maxConstraints
	if w.Goal.Rough {
		excess = len(s.Constraints) - maxSketched
	}
	if excess > 0 {
		// The oldest facts about fields go first. That only opens more paths.
		s.Constraints = slices.DeleteFunc(s.Constraints, func(f state.Constraint) bool {
			old := excess > 0 && f.Of.Kind != term.Symbol && !f.Of.TestedBefore && !w.watches(f.Of) && (s.Ob.Handle == nil || !s.Ob.Handle.DerivesFrom(f.Of))
			excess -= int(hash.Bit(old))
			return old
		})
	}
	s.Balances = slices.DeleteFunc(s.Balances, func(b state.Balance) bool {
		return b.Count == 0 && (!w.Goal.Keyed || b.Name != w.Goal.Name || !w.isLive(b.Handle))
	})
	if slices.ContainsFunc(s.Shared, dead) {
		s.Shared = slices.DeleteFunc(slices.Clone(s.Shared), dead)
	}
	if slices.ContainsFunc(s.Volatile, dead) {
		s.Volatile = slices.DeleteFunc(slices.Clone(s.Volatile), dead)
	}
}

func (w *Worklist) markAll(s *state.State, terms []*term.Term) {
	for _, t := range terms {
		w.mark(s, t)
	}
}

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

// isLive reports whether the rest of the path can come by t.
func (w *Worklist) isLive(t *term.Term) bool {
	switch {
	case t.Live == w.Epoch, t.Kind == term.Constant, t.Lasting, t.LastGlobal() != "":
		return true
	case t.Base == nil:
		return false
	}
	return w.isLive(t.Base) && (t.Index == nil || w.isLive(t.Index))
}

// lighten drops the older values that do not bear on the answer, from a state
// that has many. That only opens more paths, which a sketch and a log can afford.
func (w *Worklist) lighten(s *state.State) {
	f := s.Top()
	excess := len(f.Registers) - maxRegisters
	if w.Goal.Rough && s.Ob.Handle != nil && !w.Goal.Keyed {
		excess = len(f.Registers) - maxSketched
	} else if !w.Goal.Everything {
		return
	}
	if excess <= 0 || len(s.Frames) > 1 {
		return
	}
	f.Registers = slices.DeleteFunc(f.Registers, func(reg state.Register) bool {
		t := reg.Term
		drop := excess > 0 && isPlain(s, t) && (!w.Goal.Everything || !t.Local) && w.Tracked.values[reg.Info.Value] == Untracked
		excess -= int(hash.Bit(drop))
		return drop
	})
}

// isPlain reports whether t leads to nothing, and tells nothing of the acquire.
func isPlain(s *state.State, t *term.Term) bool {
	switch {
	case t.FromAcquire || t.TestedBefore:
		return false
	case t.Kind == term.Symbol:
		return t.Place == nil && s.Content(t) == nil
	}
	return t.Kind == term.Constant || t.Type != nil && ir.IsBool(t.Type) && !t.TestsAcquire()
}
