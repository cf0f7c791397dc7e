package follow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// This file follows what the rarer keys of a rule say of a call.

// checkLocks reports a call that takes the exclusive lock which the path holds.
// A goroutine that was started since may unlock it in between, as when a mutex serves as a latch.
func (f *follower) checkLocks(s *state.State, c *state.Call) {
	ob := &s.Ob
	if !f.site.Pair.Exclusive || ob.Count != 1 || ob.Reacquired || len(ob.Loans) > 0 || ob.UnseenIn != "" || f.isAcquire(c) {
		return
	}
	// Each lock is named by its address, and a struct has that of the one which it embeds.
	if slices.ContainsFunc(f.Effects.LocksTaken(s, c), func(lock *term.Term) bool {
		return lock.Identity() == ob.Handle && lock.LastField() == ob.Name
	}) {
		f.Misuse(s, c, finding.DoubleAcquire, verdict.AlreadyHeld)
	}
}

// noteStop makes an if-paired handle owed once the function has shown that it is done with it.
// What a test leaves behind so ends with its process.
func (f *follower) noteStop(s *state.State, c *state.Call) {
	if stops := c.Callee.Rule().Stops; stops != nil && s.Ob.Count > 0 && !f.IR.InTest(f.Fn) {
		f.Releases = f.Releases || f.isPartOfHandle(s, f.Heap.Selected(state.Branch{S: s}, c, *stops))
	}
}

// isPartOfHandle reports whether v is the handle, or is read from its fields.
func (f *follower) isPartOfHandle(s *state.State, v *term.Term) bool {
	handle, v := s.Ob.Handle, v.Unbox()
	if handle == nil || v.DerivesFrom(handle) {
		return handle != nil
	}
	// A call has overwritten the fields of an object that the function made.
	content := s.Content(handle)
	if content != nil && content.Kind == term.Aggregate {
		if slices.ContainsFunc(content.Entries, func(e term.Entry) bool { return e.Value == v }) {
			return true
		}
		content = content.Base
	}
	return content != nil && v.DerivesFrom(content)
}

// noteLocalUse notes that a call is given the handle of a local pair, and hands that over unless the function still keeps it to itself.
func (f *follower) noteLocalUse(s *state.State, c *state.Call) {
	if !f.site.Pair.Local {
		return
	}
	for i, arg := range c.Args {
		if s.Ob.Count == 0 || !s.Reaches(arg) {
			continue
		}
		if s.Ob.Used = true; f.mayAdopt(s, c, i) {
			f.HandOver(s, false)
		}
	}
}

// mayAdopt reports whether a call may see to the release of a local handle that is in argument i. No summary follows one in a field.
// The standard library releases only what it keeps unsealed, or wraps in a local handle of its own.
func (f *follower) mayAdopt(s *state.State, c *state.Call, i int) bool {
	isStandard := c.Callee != nil && c.Callee.Obj != nil && c.Callee.Fn == nil && f.IR.IsStandard(c.Callee.Pkg())
	if !isStandard || !s.IsHandle(c.Args[i]) {
		return !isStandard && !s.IsHandle(c.Args[i])
	}
	if c.IsMethod() && i == 0 || f.site.Pair.Owed == rules.OnFailure {
		return false
	}
	isWrapped := slices.ContainsFunc(c.Callee.Ops, func(op rules.Op) bool { return op.Role == rules.Acquire && op.Pair.Local })
	return isWrapped || slices.ContainsFunc(f.Model.SummaryOf(c.Callee).Subjects, func(subject summary.Subject) bool {
		return subject.Place.Equal(summary.Place{Root: summary.Param, Index: i}) && !subject.Borrowed && len(summary.Unite(subject.Cases).Holders) > 0
	})
}

// drain runs a call of the function that came beside the handle, if its trailing false says that the handle is released.
func (f *follower) drain(s *state.State, c *state.Call) []state.Branch {
	if !f.site.Pair.Drains || s.Ob.Count == 0 || c.Value == nil || c.Value != s.Ob.Companion {
		return nil
	}
	more := state.Branch{S: s, Results: f.Exits.UnknownResults(c)}
	status, isEnd, isMore := state.StatusOf(more, c)
	if status == nil {
		return nil
	}
	status.FromAcquire = true
	end := more.Fork()
	end.S.Constrain(status, isEnd)
	more.S.Constrain(status, isMore)
	end.S.Ob.Count, end.S.Ob.Vague = 0, true
	return []state.Branch{more, end}
}

// pilesUp reports whether an acquire that runs again finds its last handle waiting for a deferred release, in a loop with no bound.
func (f *follower) pilesUp(s *state.State, at ssa.Instruction) bool {
	if f.site.Keyed || f.site.Pair.Owed != rules.Always || f.IR.InTest(f.Fn) || at.Parent() != s.Top().Body.Fn {
		return false
	}
	release := f.horizon.sureRelease(s, s.Top().Defers)
	if release == nil || !ir.IsWritten(at.Parent()) || !ir.InEndlessLoop(at) {
		return false
	}
	// One that is kept in a variable or a list as well is still in use.
	rest := s.Clone()
	rest.Top().Defers = nil
	return !f.isHeldAnywhere(rest)
}
