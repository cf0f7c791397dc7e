package follow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
)

// A Follower follows the handle of one acquire.
type Follower struct {
	interp.Defaults
	*interp.Machine
	site     *model.Site
	sketch   *sketch // nil if the run starts at the function's entry
	cutShort bool    // some path was not followed to its end after the release
	signs
}

// signs are what other paths tell of the function's intent.
type signs struct {
	Assumed      assumption.Set // the guesses that were made while the handle was owed
	Usage        *verdict.Usage // nil unless the function is examined
	Handling     verdict.Handling
	Vouched      map[state.Loan]bool // the calls after which the handle was released
	Arrives      bool                // the acquire was reached
	Releases     bool                // the handle was released or handed over
	Owns         bool                // the function released it itself
	ByGoroutine  bool                // a goroutine that the function starts released it
	MakesUp      bool                // it was released after a callee that releases it only sometimes
	TwinLoops    bool                // a later loop releases what a loop acquires
	LoopReleases bool                // it was released before its acquire ran again
}

// Try implements [keeper].
func (f *Follower) Try(trial func()) {
	signs, sketch := f.signs, f.sketch
	f.Usage, f.sketch = nil, nil
	trial()
	f.signs, f.sketch = signs, sketch
}

// Jumps ends the paths that have passed the acquire by.
func (f *Follower) Jumps(s *state.State, to *ssa.BasicBlock) bool {
	if len(s.Frames) == 1 && s.Ob.Handle == nil {
		if f.site.Ahead != nil && !f.site.Ahead.Has(to) {
			return false // the acquire is behind
		}
		if f.sketch != nil && !slices.Contains(f.sketch.lead[1:], to) {
			return false // the start stands for every other way to the acquire
		}
	}
	f.leaveSweep(s, to)
	f.noteJump(s, to)
	return true
}

// Calls ends a sketch that has passed the acquire by, or has nothing left to show of a lock.
func (f *Follower) Calls(s *state.State) bool {
	switch {
	case f.sketch == nil:
		return true
	case f.Goal.IsLock() && s.Ob.Reacquired:
		return false // what follows is the later acquire's to answer for
	case f.site.Keyed && s.Ob.Handle != nil && s.Ob.Count == 0:
		return !f.isPastRelease(s)
	}
	return !f.sketch.hasSkipped(s)
}

// Claims reports whether c is the acquire, which its summary describes.
func (f *Follower) Claims(s *state.State, c *state.Call) bool {
	return f.isAcquire(c) && s.Ob.Handle == nil
}

// Intercept checks what a call uses, and runs the acquire.
func (f *Follower) Intercept(s *state.State, c *state.Call) ([]state.Branch, bool) {
	f.checkUses(s, c)
	if !f.isAcquire(c) {
		return nil, true
	}
	return f.reachSite(s, c)
}

// Returned follows the acquire's status and the handle's carriers through a call.
func (f *Follower) Returned(b state.Branch, c *state.Call) {
	f.passStatus(b, c)
	f.assumeFound(b, c)
	f.passCarrier(b, c)
}

// Left implements [client].
func (f *Follower) Left(s *state.State, at ssa.Instruction, done *state.Frame, results []*term.Term) bool {
	switch done.Role {
	case state.Goroutine:
		if f.isLeftUndone(s, done.Body.Fn) {
			f.lose(s, at, verdict.Exit)
			return false
		}
		f.Delegate(s)
		s.Ob.Vague = true
	case state.Called:
		f.moveAcquire(s, done, results)
	}
	f.noteReturn(s, at)
	return true
}

// MayDestroy puts the call on the path, so that a finding can ask for its rule.
func (f *Follower) MayDestroy(s *state.State, c *state.Call, t *term.Term) {
	if s.Ob.Count > 0 && t.Identity() == s.Ob.Handle {
		s.Note(verdict.Event{Kind: verdict.Lent, Instr: s.Written(c.Instr), Name: c.Name()})
	}
}

// Assume counts guesses while the handle is owed, unless a deferred call will release it whatever they say.
func (f *Follower) Assume(s *state.State, guesses assumption.Set) {
	if guesses == assumption.CheckHolds && f.IR.InTest(f.Fn) {
		return // a panic ends the test binary
	}
	if s.Ob.Count == 0 || s.Ob.Reacquired || f.Assumed&guesses == guesses {
		return
	}
	isDeferred := s.Ob.Count == 1 && slices.ContainsFunc(s.Frames[0].Defers, func(d *state.Call) bool { return f.surelyReleases(s, d) })
	if !isDeferred {
		f.Assumed |= guesses
	}
}
