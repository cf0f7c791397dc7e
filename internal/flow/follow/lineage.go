package follow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/rules"
)

// releaseParent applies a release of something that the handle ends with, or needs.
func (f *follower) releaseParent(s *state.State, release effects.Release) {
	ob := &s.Ob
	ended := f.lineage.EndedBy(release)
	isParent := slices.Contains(ob.Parents, ended)
	// What a writer needs is read, and not ended. See [follower.checkRead].
	isNeed := slices.Contains(ob.Needs, ended) && release.Guess == 0 && f.site.Pair.Owed != rules.OnSuccess
	if ob.Count == 0 || !isParent && !isNeed {
		return
	}
	at := s.Written(release.Call.Instr)
	if isParent {
		f.Assume(s, release.Guess)
		ob.Count, ob.Released = 0, at
		ob.Vague = ob.Vague || release.Guess != 0 || f.site.Pair.ByCall
	}
	ob.Orphaned = true
	s.Note(verdict.Event{Kind: verdict.Orphans, Instr: at, Name: release.Call.Name()})
}

// checkRead reports a call that takes what a writer has written so far, while the release that completes it is only deferred.
func (f *follower) checkRead(s *state.State, c *state.Call) {
	reads := c.Callee.Rule().Reads
	if reads == nil || s.Ob.Count == 0 || !slices.Contains(s.Ob.Needs, f.Heap.Selected(state.Branch{S: s}, c, *reads).Identity()) {
		return
	}
	if f.horizon.sureRelease(s, s.Top().Defers) != nil {
		f.lose(s, s.Written(c.Instr), verdict.ReadEarly)
	}
}
