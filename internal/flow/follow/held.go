package follow

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// This file follows a handle that the function finds in a field of its receiver.

// Start gives such a handle its count. Whoever has a value that it is part of holds it too.
func (f *follower) Start(s *state.State) []*state.State {
	if f.site.Held != nil {
		handle := f.Heap.Resolve(s, &state.Call{Args: f.Params}, *f.site.Held)
		s.Ob = state.Obligation{Handle: handle.Identity(), Name: handle.LastField(), At: f.site.Instr, Count: 1, Loose: true, ByMethod: true}
		s.Constrain(handle, summary.AtLeast(1))
		s.ConstrainReachable(handle)
		f.Arrives = true
	}
	return []*state.State{s}
}

// noteReplacement notes a store that takes the handle out of the field.
func (f *follower) noteReplacement(s *state.State, address, value *term.Term) {
	if f.site.Held == nil || address.Kind != term.FieldAddr || address.Base != f.Params[0] {
		return
	}
	if store, ok := s.Current().(*ssa.Store); ok && address.Step.Var() == f.site.Held.Path[1].Var() {
		s.Ob.Replaced = store
		if s.Reaches(value) && s.Ob.Count > 0 {
			f.HandOver(s, false) // the new value wraps the old
		}
	}
}

// noteOtherRelease notes that something else is released, which may hold the handle too.
func (f *follower) noteOtherRelease(s *state.State, release effects.Release) {
	isLock := release.Op != nil && release.Op.Pair.Kind == rules.Lock
	if f.site.Held != nil && !isLock && release.Value.Rooted() && !release.Value.IsAddress() && f.Model.IsRealRelease(release.Key) {
		s.Ob.Others = true
	}
}
