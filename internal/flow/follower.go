package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A Follower follows the handle of one acquire.
type Follower struct {
	Defaults
	*run
	site     *site
	sketch   *sketch // nil if the run starts at the function's entry
	cutShort bool    // some path was not followed to its end after the release
	signs
}

// signs are what other paths tell of the function's intent.
type signs struct {
	evidence     *Evidence // nil unless the function is examined
	handling     Handling
	vouched      map[loan]bool // the calls after which the handle was released
	arrives      bool          // the acquire was reached
	releases     bool          // the handle was released or handed over
	owns         bool          // the function released it itself
	byGoroutine  bool          // a goroutine that the function starts released it
	makesUp      bool          // it was released after a callee that releases it only sometimes
	twinLoops    bool          // a later loop releases what a loop acquires
	loopReleases bool          // it was released before its acquire ran again
}

// Try implements [keeper].
func (f *Follower) Try(trial func()) {
	signs, sketch := f.signs, f.sketch
	f.evidence, f.sketch = nil, nil
	trial()
	f.signs, f.sketch = signs, sketch
}

// Jumps ends the paths that have passed the acquire by.
func (f *Follower) Jumps(s *state, to *ssa.BasicBlock) bool {
	if len(s.frames) == 1 && s.ob.handle == nil {
		if f.site.ahead != nil && !f.site.ahead.has(to) {
			return false // the acquire is behind
		}
		if f.sketch != nil && !slices.Contains(f.sketch.lead[1:], to) {
			return false // the start stands for every other way to the acquire
		}
	}
	f.noteJump(s, to)
	return true
}

// Calls implements [client].
func (f *Follower) Calls(s *state) bool { return f.sketch == nil || !f.sketch.hasSkipped(s) }

// Claims reports whether c is the acquire, which its summary describes.
func (f *Follower) Claims(s *state, c *call) bool { return f.isAcquire(c) && s.ob.handle == nil }

// Intercept checks what a call uses, and runs the acquire.
func (f *Follower) Intercept(s *state, c *call) ([]branch, bool) {
	f.checkUses(s, c)
	if !f.isAcquire(c) {
		return nil, true
	}
	return f.reachSite(s, c)
}

// Returned follows the acquire's status and the handle's carriers through a call.
func (f *Follower) Returned(b branch, c *call) {
	f.passStatus(b, c)
	f.assumeFound(b, c)
	f.passCarrier(b, c)
}

// Left implements [client].
func (f *Follower) Left(s *state, at ssa.Instruction, done *frame, results []*term) bool {
	switch done.role {
	case goroutine:
		if f.isLeftUndone(s, done.body.fn) {
			f.lose(s, at, Exit)
			return false
		}
		f.delegate(s)
		s.ob.vague = true
	case called:
		f.moveAcquire(s, done, results)
	}
	f.noteReturn(s, at)
	return true
}

// MayDestroy puts the call on the path, so that a finding can ask for its rule.
func (f *Follower) MayDestroy(s *state, c *call, t *term) {
	if s.ob.count > 0 && t.identity() == s.ob.handle {
		s.note(Event{Kind: Lent, Instr: s.written(c.instr), Name: c.name()})
	}
}
