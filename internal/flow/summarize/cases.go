package summarize

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/follow"
	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/scan"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// subjectsOf turns a record into one subject for each release of its place.
// The runs that this takes are charged to allowance.
func (z *Summarizer) subjectsOf(fn *ssa.Function, rec *scan.InputUse, allowance *int) []summary.Subject {
	keys := slices.Clone(rec.Releases)
	for _, key := range rec.Retains {
		if !slices.ContainsFunc(keys, func(release summary.Release) bool { return z.undoes(release, key) }) {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		keys = []summary.Release{{}}
	}
	var subjects []summary.Subject
	for _, key := range keys {
		subject := summary.Subject{Place: rec.Place, Release: key, Asserts: rec.Asserts, Cases: z.casesOf(fn, rec, key, allowance)}
		subject.Borrowed = z.Model.OnlyBorrows(rec.Type) && !rec.Asserts
		for i := range subject.Cases {
			e := &subject.Cases[i].Effect
			if len(e.Holders) > summary.MaxHolders {
				e.Holders, e.Unseen = nil, true
			}
			if subject.Borrowed {
				e.Escapes, e.Lent, e.Unseen = e.Global, false, false
			}
		}
		if slices.ContainsFunc(subject.Cases, func(c summary.Case) bool { return !c.IsZero() }) {
			subjects = append(subjects, subject)
		}
	}
	return subjects
}

// undoes reports whether the release key undoes the retain that is listed under another.
func (z *Summarizer) undoes(release, retain summary.Release) bool {
	if retain.Kind == summary.ByPair {
		pair := z.Model.Rules.Pair(retain.Name)
		return pair != nil && release != summary.Take && z.Model.IsReleaseOf(pair, release)
	}
	return release == retain
}

// casesOf says on which ways out the recorded effects happen. Only a run can
// tell; where the answer could not help a caller, they may happen on all.
func (z *Summarizer) casesOf(fn *ssa.Function, rec *scan.InputUse, key summary.Release, allowance *int) []summary.Case {
	released := slices.Contains(rec.Releases, key)
	retained := slices.ContainsFunc(rec.Retains, func(retain summary.Release) bool { return retain == key || z.undoes(key, retain) })
	may := rec.Effect
	if may.Vague = true; released != retained {
		may.Delta = 1 - 2*int(hash.Bit(released))
	}
	anyWay := []summary.Case{{Effect: may}}
	if released && retained && !rec.Uneven && may.IsZero() {
		return nil
	}
	isData := rec.Type != nil && (!ir.CanHold(rec.Type, false) || ir.IsBytes(rec.Type))
	decisive := z.Model.IsRealRelease(key) && (key != summary.Call || rec.Place.Depth() == 0) ||
		rec.Place.Depth() == 0 && !rec.Effect.IsZero() && !isData && ir.ReportsFailure(fn)
	// What a large function does deep inside its arguments, it does on some paths only.
	const modest = 150 // instructions
	ofReceiver := fn.Signature.Recv() != nil && rec.Place.Index == 0
	if !rec.Place.Address && !retained && (rec.Place.Depth() > 1 || rec.Place.Depth() == 1 && ofReceiver) {
		decisive = decisive && z.IR.Family(fn).Size <= modest
	}
	if !z.Model.IsRealRelease(key) && z.IR.Family(fn).Size > ir.SmallFunction {
		decisive = decisive && z.Model.LooksLikeHandle(rec.Type)
	}
	switch {
	case rec.Place.Has(summary.Element):
		return z.casesOfElements(fn, rec, may)
	case !decisive:
		return anyWay
	case *allowance <= 0:
		return cutShort(may)
	}
	deciders := z.decidersOf(fn, rec)
	r := follow.FollowInput(z.Engine, fn, rec.Place, key, deciders.inputs)
	if *allowance -= r.Spent; r.Over {
		return cutShort(may)
	}
	rec.ReleasesFirst = rec.ReleasesFirst || r.ReleasesFirst
	if len(r.Outcomes) == 0 {
		return anyWay // it ends the process or runs for good, which "go" does not wait for
	}
	var cases []summary.Case
	sure := !r.Asserts // a release after an assertion depends on the type
	for _, o := range r.Outcomes {
		if o.Way == summary.Returns || len(o.Doubts) == 0 {
			e := effectOnPath(o, z.Model.IsLockKey(key))
			if e.Delta < 0 {
				e.Assumed = r.Assumed &^ assumption.NewOwner // an escape speaks for itself
			}
			cases = append(cases, summary.Case{Way: o.Way, Guard: o.Guard, Effect: e})
			sure = sure && len(o.Doubts) == 0 && !o.FailedTest && (o.Way != summary.Returns || o.Panicked == nil)
		}
	}
	// A lock in the receiver itself is released exactly as the cases say.
	if rec.Place.Depth() > int(hash.Bit(rec.Place.Address)) && !retained {
		releaseDespiteFailure(fn, rec.Place, cases)
	}
	settled := settle(cases)
	if sure && !rec.Place.Address && !retained && isGivenOver(fn, rec.Place) && !deciders.hidden {
		settled = append(settled, dropping(cases)...)
	}
	return settled
}

// dropping returns the cases that do nothing with a value which an overlapping one surely releases.
func dropping(cases []summary.Case) []summary.Case {
	var drops []summary.Case
	for _, c := range cases {
		if c.Way == summary.Returns && c.IsZero() && !c.Vague && slices.ContainsFunc(cases, func(o summary.Case) bool {
			return o.Way == summary.Returns && o.Delta < 0 && !o.Vague && o.Guard.Overlaps(c.Guard)
		}) {
			c.Drops = true
			drops = addCase(drops, c)
		}
	}
	return drops
}

// effectOnPath returns what a path did to the subject.
func effectOnPath(o *interp.Outcome, isLock bool) summary.Effect {
	e := effects.EffectOf(o.Holdings)
	e.Delta, e.Vague, e.Clears = o.Ob.Count-1, o.Ob.Vague, o.Clears
	e.Escapes, e.Global, e.Lent = e.Escapes || o.Ob.Escaped, o.Ob.Global, len(o.Ob.Loans) > 0
	e.Unseen = e.Unseen || o.Ob.UnseenIn != ""
	switch {
	case e.Delta > 0 && !e.Escapes && len(e.Holders) == 1 && len(e.Holders[0].Path) == 0:
		// It is returned itself, with one count more.
	case e.Delta > 0 && (e.Escapes || len(e.Holders) > 0) && !o.Ob.Handle.IsAddress() && !isLock:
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
		if c := &cases[i]; c.Delta == 0 && (ofReceiver || c.Way == summary.Returns && fails(*c)) {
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
			if o.Way == c.Way && c.Way == summary.Returns && !o.Equal(own) && o.Guard.Overlaps(c.Guard) {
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

// fewer bounds a list of subjects. Releases stay first; the rest are
// unseen, with all under the first field on their way.
func fewer(subjects []summary.Subject) []summary.Subject {
	if len(subjects) <= maxSubjects {
		return subjects
	}
	rank := func(s summary.Subject) int {
		return s.Place.Depth() + summary.MaxDepth*int(hash.Bit(s.Place.Depth() > 0 && summary.Unite(s.Cases).Delta == 0))
	}
	slices.SortStableFunc(subjects, func(a, b summary.Subject) int { return cmp.Compare(rank(a), rank(b)) })
	kept := slices.Clone(subjects[:maxSubjects])
	for _, s := range subjects[maxSubjects:] {
		place := s.Place
		if i := slices.IndexFunc(place.Path, func(s summary.Step) bool { return s.Kind == summary.Field }); i >= 0 {
			place.Path, place.Address = place.Path[:i+1], false
		}
		if i := slices.IndexFunc(kept, func(k summary.Subject) bool { return k.Place.Equal(place) }); i < 0 {
			kept = append(kept, summary.Subject{Place: place, Cases: []summary.Case{{Effect: summary.Effect{Unseen: true}}}})
		} else {
			kept[i].Cases = []summary.Case{{Effect: summary.Unite(kept[i].Cases).Unite(summary.Effect{Unseen: true})}}
		}
	}
	return kept
}

// cutShort returns the cases for an input whose run is past the budget. That it may be released is no guess then.
func cutShort(may summary.Effect) []summary.Case {
	if may.Delta < 0 {
		may.Delta, may.Unseen = 0, true
	}
	return []summary.Case{{Effect: may}}
}

// isGivenOver reports whether a place is an argument that a function which releases it on some paths should on all.
// A method need not end its receiver, and calling a function is no release unless its pair says so.
func isGivenOver(fn *ssa.Function, place summary.Place) bool {
	isReceiver := place.Index == 0 && fn.Signature.Recv() != nil
	return place.Root == summary.Param && len(place.Path) == 0 && !isReceiver && !ir.IsFunc(fn.Params[place.Index].Type())
}

// casesOfElements says whether a function releases all the elements at a place, or only those before it leaves its loop.
func (z *Summarizer) casesOfElements(fn *ssa.Function, rec *scan.InputUse, may summary.Effect) []summary.Case {
	cases := []summary.Case{{Effect: may}}
	isArgument := rec.Place.Root == summary.Param && rec.Place.Depth() == 1 && (rec.Place.Index > 0 || fn.Signature.Recv() == nil)
	own := slices.DeleteFunc(slices.Clone(rec.ReleasedAt), func(at ssa.Instruction) bool { return at.Parent() != fn })
	if may.Delta >= 0 || len(own) != 1 {
		return cases
	}
	switch sweep := z.IR.SweepAround(own[0]); {
	case sweep == nil || !sweep.RunsInEachTurn(own[0]):
	case !sweep.EndsEarly:
		cases[0].Vague = !sweep.RunsInEachCall()
	case isArgument && !may.Escapes && !may.Lent && !may.Unseen && len(may.Holders) == 0 && sweep.ReturnsEarly():
		guard := summary.Guard(nil)
		if i := ir.ErrorIndex(fn.Signature); i >= 0 {
			guard = summary.Guard{{Root: summary.Result, Index: i, Range: summary.NonZero()}}
		}
		cases = append(cases, summary.Case{Guard: guard, Drops: true})
	}
	return cases
}
