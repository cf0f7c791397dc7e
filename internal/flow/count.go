package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// decrement releases the handle.
func (f *Follower) decrement(s *state, c *call, key string, vague bool) {
	ob := &s.ob
	at := s.written(c.instr)
	if vague = vague || c.role == goroutine; vague {
		f.giveUp()
	}
	ob.vague = ob.vague || vague
	f.noteUsage(ob, at, key)
	f.noteRelease(at, key)
	switch {
	case f.site.keyed && f.pkg.inTwinLoops(ob.at, at):
		f.twinLoops = true // one loop acquires and another releases, perhaps as often
	case f.site.borrows():
		f.Misuse(s, c, finding.WrongRelease, Borrowed)
	case ob.failed && ob.count == 0 && !ob.reacquired:
		f.Misuse(s, c, finding.WrongRelease, NotAcquired)
	case ob.count == 0 && f.site.countsFromZero() && !f.mayRepeat(c):
		f.Misuse(s, c, finding.DoubleRelease, AlreadyReleased)
	}
	if ob.count == 0 {
		return
	}
	if ob.count--; f.site.pair.Shared {
		ob.count = 0
	}
	ob.released, ob.taken = at, key == summary.Take
	if pair := f.site.pair; ob.count == 0 && pair.Repeat && (pair.ByCall || pair.Uses != nil && len(pair.Uses) == 0) {
		ob.vague = true // nothing can misuse it
	}
	_, isGo := c.instr.(*ssa.Go)
	f.releases, f.owns = true, f.owns || !vague
	f.makesUp = f.makesUp || ob.dropped
	f.byGoroutine = f.byGoroutine || isGo || slices.ContainsFunc(s.frames, func(fr frame) bool { return fr.role == goroutine })
	for _, l := range ob.loans {
		f.vouched[l], f.vouched[loan{l.call, true}] = true, true
	}
	s.note(Event{Kind: Released, Instr: at, Name: c.name(), Taken: ob.taken})
}

// isLeftUndone reports whether a goroutine that is there to give back a count or
// slot has ended without doing so. One that does it in a loop serves many.
func (f *Follower) isLeftUndone(s *state, literal *ssa.Function) bool {
	if !f.goal.isSignal() || s.ob.count != 1 || len(s.ob.joined) > 0 || s.ob.vague || s.ob.delegated {
		return false
	}
	for _, use := range f.pkg.local(literal).locks {
		for at, key := range use.releases {
			if f.counts(key) && (at.Parent() != literal || f.pkg.loopAround(at, anyLoop) != nil) {
				return false
			}
		}
	}
	return true
}

// moveAcquire makes the call of a named literal the acquire, when the literal
// acquired the handle and returns with it.
func (f *Follower) moveAcquire(s *state, done *frame, results []*term) {
	if s.ob.count == 0 || s.ob.at == nil || !isWithin(s.ob.at.Parent(), done.body.fn) {
		return
	}
	if !slices.ContainsFunc(results, s.reaches) && (!f.goal.isLock() || f.releases) {
		return
	}
	if call, ok := done.caller.(*ssa.Call); ok && call.Pos() > done.body.fn.Syntax().End() {
		s.ob.at = call
	}
}

// ReleaseAll implements [keeper].
func (f *Follower) ReleaseAll(s *state, c *call, t *term) {
	if s.reaches(t) && s.ob.count > 0 {
		f.decrement(s, c, "", true)
	}
}

// Retain retains the handle, or locks it again.
func (f *Follower) Retain(s *state, c *call, vague bool) {
	ob, at := &s.ob, s.written(c.instr)
	ob.vague = ob.vague || vague
	if ob.count == 0 {
		ob.reacquired = true
	} else if f.site.pair.Kind == rules.Resource {
		return
	}
	isRepeated := ob.count > 0 && (at == ob.at || slices.Contains(ob.joined, at))
	if isRepeated && (f.goal.isLock() || f.pkg.countedLoop(at) != nil) {
		ob.vague = true // how often the loop runs is not followed
		return
	}
	ob.joined = append(slices.Clip(ob.joined), at)
	s.note(Event{Kind: Retained, Instr: at, Name: c.name()})
	ob.addCount()
}

// HandOver implements [keeper].
func (f *Follower) HandOver(s *state, global bool) {
	if top := s.top(); f.evidence != nil {
		f.evidence.HandOvers = with(f.evidence.HandOvers, s.written(top.block.Instrs[max(top.next-1, 0)]))
	}
	f.giveUp()
	s.ob.markEscaped(global)
	if s.ob.count > 0 {
		s.ob.count--
		f.releases, f.handling.HandsOver = true, true
	}
}

// noteUsage tells a fix of a release.
func (f *Follower) noteUsage(ob *obligation, at ssa.Instruction, key string) {
	switch e := f.evidence; {
	case e == nil || ob.reacquired:
	case key == summary.Take:
		e.HandOvers = with(e.HandOvers, at)
	default:
		e.Releases = with(e.Releases, at)
	}
}

// noteRelease adds a release by key to what is known of the handle.
func (f *Follower) noteRelease(at ssa.Instruction, key string) {
	switch h := &f.handling; {
	case key == summary.Take:
		h.HandsOver = true
	default:
		if !slices.Contains(h.Releases, at) {
			h.Releases = append(slices.Clip(h.Releases), at)
		}
		isUnnamed := key == "" || key == pairKey(f.site.pair)
		h.Commits = h.Commits || isUnnamed || effectOfKey(f.site.pair, key) == rules.Commits
	}
}
