package summarize

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/follow"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// casesOf says on which ways out the effects on an input happen. Only a run can
// tell; where the answer could not help a caller, they may happen on all.
func (z *Summarizer) casesOf(in *input, key summary.Release, allowance *int) []summary.Case {
	released := slices.Contains(in.Releases, key)
	retained := slices.ContainsFunc(in.Retains, func(retain summary.Release) bool { return retain == key || z.undoes(key, retain) })
	may := in.Effect
	may.Vague = true
	switch {
	case released && retained:
		if !in.Uneven && may.IsZero() {
			return nil // it is locked and unlocked, and nothing else
		}
	case released:
		may.Delta = -1
	case retained:
		may.Delta = 1
	}
	switch {
	case in.Place.Has(summary.Element):
		return z.casesOfElements(in, may)
	case !z.isWorthARun(in, key, retained):
		return []summary.Case{{Effect: may}}
	case *allowance <= 0:
		return cutShort(may)
	}
	r := in.memo.recall(in.InputUse, key, func() run { return z.follow(in, key, may, retained) })
	*allowance -= r.spent
	in.releasesFirst = in.releasesFirst || r.releasesFirst
	return slices.Clone(r.cases)
}

// follow runs the function for one release of an input, to which the scan has seen that it may do something.
func (z *Summarizer) follow(in *input, key summary.Release, may summary.Effect, retained bool) run {
	deciders := z.decidersOf(in)
	r := follow.FollowInput(z.Engine, in.fn, in.Place, key, deciders.inputs)
	switch {
	case r.Over:
		return run{cases: cutShort(may), spent: r.Spent}
	case len(r.Outcomes) == 0: // it ends the process or runs for good, which "go" does not wait for
		return run{cases: []summary.Case{{Effect: may}}, releasesFirst: r.ReleasesFirst, spent: r.Spent}
	}
	cases, sure := casesOfRun(r, z.Model.IsLockKey(key))
	isIncidental := z.releasesIncidentally(in)
	if in.isInField() && !retained && !isIncidental {
		releaseDespiteFailure(in.fn, in.Place, cases)
	}
	settled := settle(cases)
	mustRelease := (in.isGivenOver() || isIncidental) && !in.Place.Address && !retained
	if mustRelease && sure && !deciders.hidden {
		settled = append(settled, dropping(cases)...)
	}
	return run{cases: settled, releasesFirst: r.ReleasesFirst, spent: r.Spent}
}

// releasesIncidentally reports whether the input is in an argument that has a release of its own, and the function is none.
// Its callers can make up for a path on which it does not release.
func (z *Summarizer) releasesIncidentally(in *input) bool {
	if !in.isInField() || in.Place.Root != summary.Param || z.Model.IsNamedLikeRelease(in.fn) {
		return false
	}
	return z.Model.HasRelease(in.fn.Params[in.Place.Index].Type())
}

// casesOfRun returns a case for each outcome of a run. If they are sure, one that does not release can be held against the function.
func casesOfRun(r *follow.Input, isLock bool) (cases []summary.Case, sure bool) {
	sure = !r.Asserts // a release after an assertion depends on the type
	for _, o := range r.Outcomes {
		if o.Way != summary.Returns && len(o.Doubts) > 0 {
			continue
		}
		e := effectOnPath(o, isLock)
		if e.Delta < 0 {
			e.Assumed = r.Assumed &^ assumption.NewOwner // an escape speaks for itself
		}
		cases = append(cases, summary.Case{Way: o.Way, Guard: o.Guard, Effect: e})
		recovers := o.Way == summary.Returns && o.Panicked != nil
		if len(o.Doubts) > 0 || o.FailedTest || recovers {
			sure = false
		}
	}
	return cases, sure
}

// dropping returns the cases that do nothing with a value which an overlapping one surely releases.
func dropping(cases []summary.Case) []summary.Case {
	var drops []summary.Case
	for _, c := range cases {
		releasesAlike := func(o summary.Case) bool { return isSureReturn(o) && o.Delta < 0 && o.Guard.Overlaps(c.Guard) }
		if isSureReturn(c) && c.IsZero() && slices.ContainsFunc(cases, releasesAlike) {
			c.Drops = true
			drops = addCase(drops, c)
		}
	}
	return drops
}

func isSureReturn(c summary.Case) bool { return c.Way == summary.Returns && !c.Vague }

// effectOnPath returns what a path did to the subject.
func effectOnPath(o *interp.Outcome, isLock bool) summary.Effect {
	e := effects.EffectOf(o.Holdings)
	e.Delta, e.Vague, e.Clears = o.Ob.Count-1, o.Ob.Vague, o.Clears
	e.Escapes, e.Global, e.Lent = e.Escapes || o.Ob.Escaped, o.Ob.Global, len(o.Ob.Loans) > 0
	e.Unseen = e.Unseen || o.Ob.UnseenIn != ""
	isOnlyReturned := !e.Escapes && len(e.Holders) == 1 && len(e.Holders[0].Path) == 0
	isKept := e.Escapes || len(e.Holders) > 0
	isCounted := !isLock && !o.Ob.Handle.IsAddress()
	switch {
	case e.Delta > 0 && isOnlyReturned:
		// It is returned itself, with one count more.
	case e.Delta > 0 && isKept && isCounted:
		// What it keeps, it keeps with a count of its own: the caller's is only borrowed.
		return summary.Effect{}
	case e.Delta < 0:
		e.Lent, e.Unseen = false, false
	case e.Delta == 0:
		e.Vague = false
	}
	return e
}

// releaseDespiteFailure takes a function that releases a field of its receiver,
// or that does so unless it fails, to release it on every way out: a release
// counts even when it fails, and the caller has no other way.
func releaseDespiteFailure(fn *ssa.Function, place summary.Place, cases []summary.Case) {
	fails := func(c summary.Case) bool { return model.IsFailure(fn.Signature, c.Guard) }
	ofReceiver := fn.Signature.Recv() != nil && place.Root == summary.Param && place.Index == 0
	if !slices.ContainsFunc(cases, func(c summary.Case) bool { return c.Way == summary.Returns && c.Delta < 0 && !fails(c) }) {
		return
	}
	for i := range cases {
		c := &cases[i]
		returnsFailure := c.Way == summary.Returns && fails(*c)
		if c.Delta == 0 && (ofReceiver || returnsFailure) {
			c.Delta, c.Vague, c.Assumed = -1, true, assumption.CalleeReleases
		}
	}
}

// settle makes cases that a caller cannot tell apart agree, and merges those that agree.
func settle(cases []summary.Case) []summary.Case {
	settled := make([]summary.Case, 0, len(cases))
	for _, c := range cases {
		own := c.Effect
		for _, o := range cases {
			// A panic is reported where it starts, so each way of unwinding stands.
			bothReturn := o.Way == summary.Returns && c.Way == summary.Returns
			if bothReturn && !o.Equal(own) && o.Guard.Overlaps(c.Guard) {
				c.Effect = c.Unite(o.Effect)
			}
		}
		settled = addCase(settled, c)
	}
	if len(settled) == 0 {
		return nil
	}
	if len(settled) > 2*summary.MaxCases {
		e := summary.Unite(settled)
		return []summary.Case{{Effect: e}}
	}
	return settled
}

// addCase adds a case to a list, merging the guards of equal effects where that loses nothing, or where the list is full.
func addCase(cases []summary.Case, c summary.Case) []summary.Case {
	for i, old := range cases {
		if old.Way != c.Way || !old.Equal(c.Effect) {
			continue
		}
		merged, ok := old.Guard.Merge(c.Guard)
		if !ok && sameResults(old.Guard, c.Guard) && len(cases) >= summary.MaxCases {
			merged, ok = old.Guard.Join(c.Guard), true
		}
		if ok {
			c.Guard, c.Assumed = merged, c.Assumed|old.Assumed
			return addCase(slices.Delete(cases, i, i+1), c)
		}
	}
	return append(cases, c)
}

// cutShort returns the cases for an input whose run is past the budget. That it may be released is no guess then.
func cutShort(may summary.Effect) []summary.Case {
	if may.Delta < 0 {
		may.Delta, may.Unseen = 0, true
	}
	return []summary.Case{{Effect: may}}
}

// casesOfElements says whether a function releases all the elements at a place, or only those before it leaves its loop.
func (z *Summarizer) casesOfElements(in *input, may summary.Effect) []summary.Case {
	cases := []summary.Case{{Effect: may}}
	isArgument := in.isInArgument() && in.Place.Depth() == 1
	rest := may
	rest.Delta = 0 // what it does with them besides releasing
	own := slices.DeleteFunc(slices.Clone(in.ReleasedAt), func(at ssa.Instruction) bool { return at.Parent() != in.fn })
	if may.Delta >= 0 || len(own) != 1 {
		return cases
	}
	switch sweep := z.IR.SweepAround(own[0]); {
	case sweep == nil || !sweep.RunsInEachTurn(own[0]):
	case !sweep.EndsEarly:
		cases[0].Vague = !sweep.RunsInEachCall()
	case isArgument && rest.IsZero() && sweep.ReturnsEarly():
		guard := summary.Guard(nil)
		if i := ir.ErrorIndex(in.fn.Signature); i >= 0 {
			guard = summary.Guard{{Root: summary.Result, Index: i, Range: summary.NonZero()}}
		}
		cases = append(cases, summary.Case{Guard: guard, Drops: true})
	}
	return cases
}
