package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

func (f *frame) isPanicking() bool {
	return f.unwinding != nil && f.unwinding.way == summary.Panics && !f.recovered
}

// isLeaving reports whether f is running its deferred calls.
func (f *frame) isLeaving() bool {
	if f.unwinding != nil {
		return true
	}
	switch f.block.Instrs[min(f.next, len(f.block.Instrs)-1)].(type) {
	case *ssa.RunDefers, *ssa.Return:
		return true
	}
	return false
}

// canUnwind reports whether a panic here could change the answer.
func (r *run) canUnwind(s *state) bool {
	if r.level == rules.None {
		return false
	}
	if !r.goal.isOwed() || s.ob.count > 0 {
		return true
	}
	defers := slices.ContainsFunc(s.frames, func(f frame) bool { return len(f.defers) > 0 })
	if s.ob.handle == nil {
		return defers && (len(s.frames) > 1 || !r.goal.located)
	}
	return defers && !s.ob.vague
}

// startUnwinding makes s panic or Goexit at an instruction of its top frame.
func (r *run) startUnwinding(s *state, at ssa.Instruction, way summary.Way, cause summary.Panic) {
	if !r.canUnwind(s) {
		return
	}
	if way == summary.Panics && cause.Cause != summary.Callback && cause.Level == rules.Visible && (r.goal.everything || cause.Depth > 1) {
		explicit, _ := at.(*ssa.Panic)
		if r.setTrigger(at, &cause); cause.Trigger == summary.State && (cause.Depth > 1 || explicit != nil && saysImpossible(explicit.X)) {
			cause.Level = rules.Dynamic
		}
	}
	if cause.Level > r.level {
		return
	}
	u := &unwind{at: s.written(at), way: way, cause: cause}
	if s.panicked == nil || s.panicked.early {
		u.early = s.ob.handle == nil
		s.panicked = u
	}
	s.note(Event{Kind: Unwinds, Instr: u.at, Panic: &u.cause, Goexit: way == summary.Goexits})
	s.top().startUnwinding(u)
	r.merge(s)
}

func (f *frame) startUnwinding(u *unwind) {
	if f.unwinding != nil && f.unwinding.way == summary.Goexits {
		return // recovering a later panic does not stop a Goexit
	}
	f.unwinding, f.recovered = u, false
}

// written returns instr, or if the builder made it, the call in the source that led to it.
func (s *state) written(instr ssa.Instruction) ssa.Instruction {
	for i := len(s.frames) - 1; i > 0 && s.frames[i].body.fn.Synthetic != "" && !isLoopBody(s.frames[i].body.fn); i-- {
		instr = s.frames[i].caller
	}
	return instr
}

// unwindFrame takes one step of a panic or Goexit: it runs the last deferred
// call, resumes after a recover, or passes to the frame below.
func (r *run) unwindFrame(s *state) bool {
	f := s.top()
	u := f.unwinding
	switch {
	case len(f.defers) > 0:
		return r.runDeferred(s)
	case f.recovered:
		s.note(Event{Kind: Recovers, Instr: u.at})
		f.unwinding, f.recovered = nil, false
		f.block, f.next = f.body.fn.Recover, 0
		if f.block == nil {
			zeros := slices.Repeat([]*term{r.constant(0)}, f.body.fn.Signature.Results().Len())
			return r.leave(s, u.at, zeros)
		}
		return true
	case len(s.frames) == 1:
		r.client.Finish(s, u.at, u.way, nil)
		return false
	case f.role == goroutine:
		return false // its panic ends the process
	}
	s.frames = s.frames[:len(s.frames)-1]
	s.top().startUnwinding(u)
	return true
}
