package flow

import (
	"cmp"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// subjectsOf turns a record into one subject for each release of its place.
// The runs that this takes are charged to allowance.
func (p *Package) subjectsOf(fn *ssa.Function, rec *record, allowance *int) []summary.Subject {
	keys := slices.Clone(rec.releases)
	for _, key := range rec.retains {
		if !slices.ContainsFunc(keys, func(release string) bool { return p.undoes(release, key) }) {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		keys = []string{""}
	}
	var subjects []summary.Subject
	for _, key := range keys {
		subject := summary.Subject{Place: rec.place, Release: key, Asserts: rec.asserts, Cases: p.casesOf(fn, rec, key, allowance)}
		subject.Borrowed = p.onlyBorrows(rec.typ) && !rec.asserts
		for i := range subject.Cases {
			e := &subject.Cases[i].Effect
			if len(e.Holders) > maxHolders {
				e.Holders, e.Escapes = nil, true
			}
			if subject.Borrowed {
				e.Escapes, e.Lent = e.Global, false
			}
		}
		if slices.ContainsFunc(subject.Cases, func(c summary.Case) bool { return !c.IsZero() }) {
			subjects = append(subjects, subject)
		}
	}
	return subjects
}

// undoes reports whether the release key undoes the retain that is listed under another.
func (p *Package) undoes(release, retain string) bool {
	if retain[0] == '=' {
		pair := p.rules.Pair(retain[1:])
		return pair != nil && release != summary.Take && p.isReleaseOf(pair, release)
	}
	return release == retain
}

// casesOf says on which ways out the recorded effects happen. Only a run can
// tell; where the answer could not help a caller, they may happen on all.
func (p *Package) casesOf(fn *ssa.Function, rec *record, key string, allowance *int) []summary.Case {
	released := slices.Contains(rec.releases, key)
	retained := slices.ContainsFunc(rec.retains, func(retain string) bool { return retain == key || p.undoes(key, retain) })
	may := rec.effect
	if may.Vague = true; released != retained {
		may.Delta = 1 - 2*int(bit(released))
	}
	anyWay := []summary.Case{{Effect: may}}
	if released && retained && !rec.uneven && may.IsZero() {
		return nil
	}
	isData := rec.typ != nil && (!canHold(rec.typ, false) || isBytes(rec.typ))
	decisive := p.isRealRelease(key) && (key != summary.Call || rec.place.Depth() == 0) ||
		rec.place.Depth() == 0 && !rec.effect.IsZero() && !isData && reportsFailure(fn)
	// What a large function does deep inside its arguments, it does on some paths only.
	const modest = 150 // instructions
	ofReceiver := fn.Signature.Recv() != nil && rec.place.Index == 0
	if !rec.place.Address && !retained && (rec.place.Depth() > 1 || rec.place.Depth() == 1 && ofReceiver) {
		decisive = decisive && p.family(fn).size <= modest
	}
	if !p.isRealRelease(key) && p.family(fn).size > smallFunction {
		decisive = decisive && p.looksLikeHandle(rec.typ)
	}
	decisive = decisive && *allowance > 0
	if !decisive || rec.place.Has(summary.Element) {
		return anyWay
	}
	r := followInput(p, fn, rec.place, key)
	if *allowance -= r.spent; r.over {
		return anyWay
	}
	rec.releasesFirst = rec.releasesFirst || r.releasesFirst
	if len(r.outcomes) == 0 {
		return anyWay // it ends the process or runs for good, which "go" does not wait for
	}
	var cases []summary.Case
	sure := !r.asserts // a release after an assertion depends on the type
	for _, o := range r.outcomes {
		if o.way == summary.Returns || len(o.doubts) == 0 {
			cases = append(cases, summary.Case{Way: o.way, Guard: o.guard, Effect: effectOnPath(o, p.isLockKey(key))})
			sure = sure && len(o.doubts) == 0 && !o.failedTest && (o.way != summary.Returns || o.panicked == nil)
		}
	}
	// A lock in the receiver itself is released exactly as the cases say.
	if rec.place.Depth() > int(bit(rec.place.Address)) && !retained {
		releaseDespiteFailure(fn, rec.place, cases)
	}
	settled := settle(cases)
	if sure && !rec.place.Address && !retained && mustConsume(fn, rec.place) {
		settled = append(settled, dropping(cases)...)
	}
	return settled
}

// mustConsume reports whether a function that releases a parameter on some paths
// should on all: nothing that it is given could tell it not to.
func mustConsume(fn *ssa.Function, place summary.Place) bool {
	if place.Root != summary.Param || len(place.Path) > 0 || place.Index == 0 && fn.Signature.Recv() != nil {
		return false
	}
	if _, isFunc := fn.Params[place.Index].Type().Underlying().(*types.Signature); isFunc {
		return false
	}
	return !slices.ContainsFunc(fn.Params, func(p *ssa.Parameter) bool {
		return isError(pointee(p.Type())) || isBool(pointee(p.Type())) || isTypeParam(p.Type()) || types.IsInterface(p.Type()) && p == fn.Params[place.Index] && !hasMethod(p.Type())
	})
}

func hasMethod(t types.Type) bool { return t.Underlying().(*types.Interface).NumMethods() > 0 }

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

func reportsFailure(fn *ssa.Function) bool {
	results := fn.Signature.Results()
	return errorIndex(fn.Signature) >= 0 || results.Len() > 0 && isBool(results.At(results.Len()-1).Type())
}

// effectOnPath returns what a path did to the subject.
func effectOnPath(o *outcome, isLock bool) summary.Effect {
	e := effectOf(o.holdings)
	e.Delta, e.Vague, e.Clears = o.ob.count-1, o.ob.vague, o.clears
	e.Escapes, e.Global, e.Lent = e.Escapes || o.ob.escaped, o.ob.global, len(o.ob.loans) > 0
	switch {
	case e.Delta > 0 && !e.Escapes && len(e.Holders) == 1 && len(e.Holders[0].Path) == 0:
		// It is returned itself, with one count more.
	case e.Delta > 0 && (e.Escapes || len(e.Holders) > 0) && !o.ob.handle.isAddress() && !isLock:
		// What it keeps, it keeps with a count of its own: the caller's is only borrowed.
		return summary.Effect{}
	case e.Delta < 0:
		e.Lent = false
	case e.Delta == 0:
		e.Vague = false
	}
	return e
}

// releaseDespiteFailure takes a function that releases a field of its receiver,
// or that does so unless it fails, to release it on every way out: a release
// counts even when it fails, and the caller has no other way.
func releaseDespiteFailure(fn *ssa.Function, place summary.Place, cases []summary.Case) {
	fails := func(c summary.Case) bool { return isFailure(fn.Signature, c.Guard) }
	ofReceiver := fn.Signature.Recv() != nil && place.Root == summary.Param && place.Index == 0
	if !slices.ContainsFunc(cases, func(c summary.Case) bool { return c.Way == summary.Returns && c.Delta < 0 && !fails(c) }) {
		return
	}
	for i := range cases {
		if c := &cases[i]; c.Delta == 0 && (ofReceiver || c.Way == summary.Returns && fails(*c)) {
			c.Delta, c.Vague = -1, true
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
	if len(settled) > 2*maxCases {
		e := unite(settled)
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
		if !ok && sameResults(old.Guard, c.Guard) && len(cases) >= maxCases {
			merged, ok = old.Guard.Join(c.Guard), true
		}
		if ok {
			c.Guard = merged
			return addCase(slices.Delete(cases, i, i+1), c)
		}
	}
	return append(cases, c)
}

// fewer bounds a list of subjects. Releases stay first; the rest are taken to
// escape with the first field on their way.
func fewer(subjects []summary.Subject) []summary.Subject {
	if len(subjects) <= maxSubjects {
		return subjects
	}
	rank := func(s summary.Subject) int {
		return s.Place.Depth() + maxDepth*int(bit(s.Place.Depth() > 0 && unite(s.Cases).Delta == 0))
	}
	slices.SortStableFunc(subjects, func(a, b summary.Subject) int { return cmp.Compare(rank(a), rank(b)) })
	kept := slices.Clone(subjects[:maxSubjects])
	for _, s := range subjects[maxSubjects:] {
		place := s.Place
		if i := slices.IndexFunc(place.Path, func(s summary.Step) bool { return s.Kind == summary.Field }); i >= 0 {
			place.Path, place.Address = place.Path[:i+1], false
		}
		if i := slices.IndexFunc(kept, func(k summary.Subject) bool { return k.Place.Equal(place) }); i < 0 {
			kept = append(kept, summary.Subject{Place: place, Cases: []summary.Case{{Effect: summary.Effect{Escapes: true}}}})
		} else {
			kept[i].Cases = []summary.Case{{Effect: unite(kept[i].Cases).Unite(summary.Effect{Escapes: true})}}
		}
	}
	return kept
}
