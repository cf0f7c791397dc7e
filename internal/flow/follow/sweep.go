package follow

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/verdict"
)

// This file follows a handle through a loop over the slice, array or map that holds it. The first turn
// is taken to be the handle's. If the loop then runs out of elements, that was right for one of its turns.
// If it is left early, the handle may as well be one of those that had no turn:
//
//	for _, f := range files {
//		if err := f.Close(); err != nil {
//			return err // the rest stay open
//		}
//	}

// releaseAsElement notes that the handle is about to be released, after an element may have been taken for it.
func (f *follower) releaseAsElement(s *state.State) {
	switch element := &s.Ob.Element; {
	case s.Ob.Count != 1 || !element.Picked:
	case element.Sweep == nil:
		f.Assume(s, assumption.EveryElement)
	default:
		element.Pending = element.Sweep.EndsEarly && element.Later
	}
}

// leaveSweep notes that s jumps to a block, if that takes it out of the loop that picked the handle.
func (f *follower) leaveSweep(s *state.State, to *ssa.BasicBlock) {
	element, from := s.Ob.Element, s.Top().Block
	if element.Sweep == nil || from.Parent() != element.Sweep.Header.Parent() || element.Sweep.Has(to) {
		return
	}
	isEarly := from != element.Sweep.Header
	s.Ob.Element = state.Element{Picked: isEarly, Later: element.Later, Skipped: element.Skipped}
	if isEarly && element.Pending && !s.Ob.Escaped {
		s.Ob.Count, s.Ob.Released, s.Ob.Element.Skipped = 1, nil, true
		s.Note(verdict.Event{Kind: verdict.LeavesLoop, Instr: from.Instrs[len(from.Instrs)-1]})
	}
}
