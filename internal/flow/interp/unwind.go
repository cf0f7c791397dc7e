package interp

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/rules"
)

// canUnwind reports whether a panic here could change the answer.
func (m *Machine) canUnwind(s *state.State) bool {
	if m.Level == rules.None {
		return false
	}
	if !m.Goal.IsOwed() || s.Ob.Count > 0 {
		return true
	}
	defers := slices.ContainsFunc(s.Frames, func(f state.Frame) bool { return len(f.Defers) > 0 })
	if s.Ob.Handle == nil {
		return defers && (len(s.Frames) > 1 || !m.Goal.Located)
	}
	return defers && !s.Ob.Vague
}

// startUnwinding makes s panic or Goexit at an instruction of its top frame.
func (m *Machine) startUnwinding(s *state.State, at ssa.Instruction, way summary.Way, cause summary.Panic) {
	if !m.canUnwind(s) {
		return
	}
	if way == summary.Panics {
		m.Panics.Rate(s, at, &cause)
	}
	if cause.Level > m.Level {
		return
	}
	u := &state.Unwind{At: s.Written(at), Way: way, Cause: cause}
	if s.Panicked == nil || s.Panicked.Early {
		u.Early = s.Ob.Handle == nil
		s.Panicked = u
	}
	s.Note(verdict.Event{Kind: verdict.Unwinds, Instr: u.At, Panic: &u.Cause, Goexit: way == summary.Goexits})
	s.Top().StartUnwinding(u)
	m.Work.Merge(s)
}

// unwindFrame takes one step of a panic or Goexit: it runs the last deferred
// call, resumes after a recover, or passes to the frame below.
func (m *Machine) unwindFrame(s *state.State) bool {
	f := s.Top()
	u := f.Unwinding
	switch {
	case len(f.Defers) > 0:
		return m.runDeferred(s)
	case f.Recovered:
		s.Note(verdict.Event{Kind: verdict.Recovers, Instr: u.At})
		f.Unwinding, f.Recovered = nil, false
		f.Block, f.Next = f.Body.Fn.Recover, 0
		if f.Block == nil {
			zeros := slices.Repeat([]*term.Term{m.Terms.Constant(0)}, f.Body.Fn.Signature.Results().Len())
			return m.leave(s, u.At, zeros)
		}
		return true
	case len(s.Frames) == 1:
		m.Client.Finish(s, u.At, u.Way, nil)
		return false
	case f.Role == state.Goroutine:
		return false // its panic ends the process
	}
	s.Frames = s.Frames[:len(s.Frames)-1]
	s.Top().StartUnwinding(u)
	return true
}
