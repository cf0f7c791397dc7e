package follow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/rules"
)

// A lineage knows with which values others end, as far as the run has seen them made:
//
//	ctx, cancel := context.WithCancel(parent) // cancel ends ctx, and so does parent
//	tx, err := db.BeginTx(ctx, nil)           // tx ends with ctx
//
// A term stands for one execution of its instruction, so all the paths of a run can share this.
type lineage struct {
	*state.Run
	heap    *memory.Heap
	parents map[*term.Term][]*term.Term
	ends    map[*term.Term]*term.Term // what calling a function ends
}

// note records what the results of a call end with, and what they end.
func (l *lineage) note(b state.Branch, c *state.Call) {
	if l.parents == nil || c.Callee == nil || len(b.Results) == 0 {
		return
	}
	first := b.Results[0].Identity()
	var from []rules.Selector
	if derives := c.Callee.Rule().Derives; derives != nil {
		from = append(from, *derives)
	}
	for i := range c.Callee.Ops {
		if op := &c.Callee.Ops[i]; op.Role == rules.Acquire && op.Value.Root == rules.Result && !op.Pair.Inferred {
			from = append(from, op.Parents...)
			if op.Pair.ByCall && op.Value.Index > 0 {
				l.ends[b.Results[op.Value.Index].Identity()] = first
			}
		}
	}
	if len(from) > 0 && first.Kind == term.Symbol && !first.Rooted() {
		l.parents[first] = l.selected(b, c, from)
	}
}

// selected returns some values of a call, each with all that it ends with.
func (l *lineage) selected(b state.Branch, c *state.Call, selectors []rules.Selector) []*term.Term {
	var all []*term.Term
	for _, selector := range selectors {
		all = l.add(all, l.heap.Selected(b, c, selector))
	}
	return all
}

// maxAncestors bounds those of one value, since a loop can derive each context from the last.
const maxAncestors = 8

func (l *lineage) add(all []*term.Term, t *term.Term) []*term.Term {
	if t = t.Identity(); t.Kind != term.Constant {
		all = append(append(all, t), l.parents[t]...)
	}
	return all[:min(len(all), maxAncestors)]
}

// begin gives the obligation that a call has just made its parents and its needs.
func (l *lineage) begin(b state.Branch, c *state.Call, st *model.Site) {
	ob := &b.S.Ob
	switch {
	case l.parents == nil || st.Callback != nil:
	case st.Op != nil:
		ob.Parents, ob.Needs = l.selected(b, c, st.Op.Parents), l.selected(b, c, st.Op.Needs)
	default:
		for _, i := range st.Acquire.Parents {
			ob.Parents = l.add(ob.Parents, c.Args[i])
		}
		for _, i := range st.Acquire.Needs {
			ob.Needs = l.add(ob.Needs, c.Args[i])
		}
	}
}

// endedBy returns the value that a release ends, or nil.
func (l *lineage) endedBy(release effects.Release) *term.Term {
	switch v := release.Value.Identity(); {
	case release.Key == summary.Call:
		return l.ends[v]
	case release.Key != summary.Take && l.Model.IsRealRelease(release.Key):
		return v
	}
	return nil
}

// releaseParent applies a release of something that the handle ends with, or needs.
func (f *follower) releaseParent(s *state.State, release effects.Release) {
	ob := &s.Ob
	ended := f.lineage.endedBy(release)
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
