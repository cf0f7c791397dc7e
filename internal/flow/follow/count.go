package follow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// decrement releases the handle. If there is a guess, it is only taken to.
func (f *follower) decrement(s *state.State, c *state.Call, key summary.Release, guess assumption.Set) {
	ob, vague := &s.Ob, guess != 0
	at := s.Written(c.Instr)
	if vague {
		f.Assume(s, guess)
		f.giveUp()
	}
	f.releaseAsElement(s)
	ob.Vague = ob.Vague || vague
	f.noteUsage(ob, at, key)
	f.noteRelease(at, key)
	switch {
	case f.site.Keyed && f.IR.InTwinLoops(ob.At, at):
		f.TwinLoops = true // one loop acquires and another releases, perhaps as often
	case f.site.Borrows():
		f.Misuse(s, c, finding.WrongRelease, verdict.Borrowed)
	case ob.Failed && ob.Count == 0 && !ob.Reacquired:
		f.Misuse(s, c, finding.WrongRelease, verdict.NotAcquired)
	case ob.Count == 0 && !ob.Orphaned && f.site.CountsFromZero() && !f.mayRepeat(c):
		f.Misuse(s, c, finding.DoubleRelease, verdict.AlreadyReleased)
	}
	if ob.Count == 0 {
		return
	}
	ob.Count--
	if f.site.Pair.Shared {
		ob.Count = 0
	}
	ob.Released, ob.Taken = at, key == summary.Take
	ob.Orphaned = false
	ob.Vague = ob.Vague || ob.Count == 0 && cannotBeMisused(f.site.Pair) && !f.uses.canBeReturnedDead(c)
	_, isGo := c.Instr.(*ssa.Go)
	f.Releases, f.Owns = true, f.Owns || !vague
	f.MakesUp = f.MakesUp || ob.Dropped
	inGoroutine := slices.ContainsFunc(s.Frames, func(fr state.Frame) bool { return fr.Role == state.Goroutine })
	f.ByGoroutine = f.ByGoroutine || isGo || inGoroutine
	for _, l := range ob.Loans {
		f.Vouched[l], f.Vouched[state.Loan{Call: l.Call, Failed: true}] = true, true
	}
	s.Note(verdict.Event{Kind: verdict.Released, Instr: at, Name: c.Name(), Taken: ob.Taken})
}

// cannotBeMisused reports whether a pair allows both a second release and every use after the first.
func cannotBeMisused(pair *rules.Pair) bool {
	allowsAllUses := pair.Uses != nil && len(pair.Uses) == 0
	return pair.Repeat && (pair.ByCall || allowsAllUses)
}

// isLeftUndone reports whether a goroutine that is there to give back a count or
// slot has ended without doing so. One that does it in a loop serves many.
func (f *follower) isLeftUndone(s *state.State, literal *ssa.Function) bool {
	owesOne := s.Ob.Count == 1 && len(s.Ob.Joined) == 0 && !s.Ob.Vague
	if !f.Goal.IsSignal() || !owesOne || s.Ob.Delegated {
		return false
	}
	for _, use := range f.Model.Summaries.Local(literal).Locks {
		for at, key := range use.Releases {
			if f.Counts(key) && (at.Parent() != literal || f.IR.LoopAround(at, ir.AnyLoop) != nil) {
				return false
			}
		}
	}
	return true
}

// moveAcquire makes the call of a named literal the acquire, when the literal
// acquired the handle and returns with it.
func (f *follower) moveAcquire(s *state.State, done *state.Frame, results []*term.Term) {
	if s.Ob.Count == 0 || s.Ob.At == nil || !ir.IsWithin(s.Ob.At.Parent(), done.Body.Fn) {
		return
	}
	if !slices.ContainsFunc(results, s.Reaches) && (!f.Goal.IsLock() || f.Releases) {
		return
	}
	if call, ok := done.Caller.(*ssa.Call); ok && call.Pos() > done.Body.Fn.Syntax().End() {
		s.Ob.At = call
	}
}

// ReleaseAll takes the handle to be released if t holds it.
func (f *follower) ReleaseAll(s *state.State, c *state.Call, t *term.Term, guess assumption.Set) {
	if s.Reaches(t) && s.Ob.Count > 0 {
		f.decrement(s, c, summary.Release{}, guess)
	}
}

// Retain retains the handle, or locks it again.
func (f *follower) Retain(s *state.State, c *state.Call, vague bool) {
	ob, at := &s.Ob, s.Written(c.Instr)
	ob.Vague = ob.Vague || vague
	if ob.Count == 0 {
		ob.Reacquired = true
	} else if f.site.Pair.Kind == rules.Resource {
		return
	}
	isRepeated := ob.Count > 0 && (at == ob.At || slices.Contains(ob.Joined, at))
	if isRepeated && (f.Goal.IsLock() || f.IR.CountedLoop(at) != nil) {
		ob.Vague = true // how often the loop runs is not followed
		return
	}
	ob.Joined = append(slices.Clip(ob.Joined), at)
	s.Note(verdict.Event{Kind: verdict.Retained, Instr: at, Name: c.Name()})
	ob.AddCount()
}

// HandOver takes one count to be released by whoever gets it out of sight.
func (f *follower) HandOver(s *state.State, global bool) {
	if top := s.Top(); f.Usage != nil {
		f.Usage.HandOvers = ir.AppendNew(f.Usage.HandOvers, s.Written(top.Block.Instrs[max(top.Next-1, 0)]))
	}
	f.giveUp()
	f.Assume(s, assumption.NewOwner)
	s.Ob.MarkEscaped(global)
	if s.Ob.Count > 0 {
		s.Ob.Count--
		f.Releases, f.Handling.HandsOver = true, true
	}
}

// noteUsage tells a fix of a release.
func (f *follower) noteUsage(ob *state.Obligation, at ssa.Instruction, key summary.Release) {
	switch e := f.Usage; {
	case e == nil || ob.Reacquired:
	case key == summary.Take:
		e.HandOvers = ir.AppendNew(e.HandOvers, at)
	default:
		e.Releases = ir.AppendNew(e.Releases, at)
	}
}

// noteRelease adds a release by key to what is known of the handle.
func (f *follower) noteRelease(at ssa.Instruction, key summary.Release) {
	h := &f.Handling
	if key == summary.Take {
		h.HandsOver = true
		return
	}
	h.Releases = ir.AppendNew(slices.Clip(h.Releases), at)
	isUnnamed := key.IsZero() || key == summary.PairKey(f.site.Pair)
	h.Commits = h.Commits || isUnnamed || model.EffectOfKey(f.site.Pair, key) == rules.Commits
}

// isHeldAnywhere reports whether the rest of the path can come by the handle.
func (f *follower) isHeldAnywhere(s *state.State) bool {
	root := s.Ob.Handle.Root
	if root == nil || root.Place != nil || s.Ob.Loose {
		return true
	}
	c := s.Clone()
	c.Top().Next = max(c.Top().Next-1, 0)
	c.Ob.Handle = nil
	f.Work.Collect(c)
	return root.Live == f.Work.Epoch
}
