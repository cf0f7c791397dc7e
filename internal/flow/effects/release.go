package effects

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// ReleaseValue releases v by key, and reports whether that concerned the handle.
// The op is nil unless a rule names the release, and the guess empty unless it may not happen.
func (a *Applier) ReleaseValue(s *state.State, c *state.Call, v *term.Term, key summary.Release, op *rules.Op, guess assumption.Set) bool {
	if inner := v.Unbox(); inner.Kind == term.Union {
		for _, part := range inner.Parts {
			a.ReleaseValue(s, c, part, key, op, assumption.SameHandle)
		}
		return false
	}
	if a.invokeHolder(s, c, v, key) {
		return true
	}
	if c.Role == state.Goroutine && guess == 0 {
		guess = assumption.RunsLater
	}
	a.Client.Released(s, c, v, key, guess)
	how := a.Heap.Designates(s, v, key)
	if key == summary.Take && how == memory.NotIt && !v.Rooted() {
		a.Escape(s, v, false) // the new owner gets all that it holds
		return false
	}
	return a.Client.Release(s, Release{c, v, key, op, how, guess})
}

// invokeHolder calls a method of, or calls, a value that can hold the handle
// out of sight, and reports whether v is such a value.
func (a *Applier) invokeHolder(s *state.State, c *state.Call, v *term.Term, key summary.Release) bool {
	if key != summary.Call && key.Kind != summary.ByMethod {
		return false
	}
	inner := v.Unbox()
	switch {
	case inner.Kind == term.Closure && key == summary.Call:
		a.CallLater(s, c, inner)
	case inner.Kind == term.Wrap && inner != s.Ob.Handle:
		if !slices.Contains(inner.Step.Methods, key) {
			return false
		}
		a.Client.ReleaseAll(s, c, inner.Base, assumption.HolderReleases)
	case key.Kind == summary.ByMethod && a.isBoxedHolder(s, v, key):
		if method := a.Model.MethodNamed(v.Dynamic, key.Name); method != nil {
			a.MayPerform(s, &state.Call{Instr: c.Instr, Callee: method, Args: []*term.Term{v.Base}, Role: state.Goroutine})
		}
	default:
		return false
	}
	return true
}

// isBoxedHolder reports whether v is an interface value of a known type that is not the handle, and has it inside:
//
//	var c io.Closer = &conn{file: f}
//	c.Close()
func (a *Applier) isBoxedHolder(s *state.State, v *term.Term, key summary.Release) bool {
	if v.Kind != term.Box || a.Heap.Designates(s, v, key) != memory.NotIt {
		return false
	}
	return s.Reaches(v) || a.Goal.Everything && v.Unbox().Local
}

// retainValue retains, locks or marks v for pair, and reports whether that concerned the handle.
func (a *Applier) retainValue(s *state.State, c *state.Call, v *term.Term, pair *rules.Pair, vague bool) bool {
	a.Client.Retained(s, c, v, summary.PairKey(pair))
	if a.AddsTo(pair) && a.Heap.Designates(s, v, summary.AnyMethod) == memory.Surely {
		a.Client.Retain(s, c, vague)
		return true
	}
	a.Adjust(s, v, pair.Name, 1)
	return false
}
