package effects

import (
	"cmp"
	"slices"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/rules"
)

// applySubjects applies what a callee's summary says of the values that it is given.
func (a *Applier) applySubjects(b state.Branch, c *state.Call, sum *summary.Function) []state.Branch {
	// The summary names the values as they were at the call.
	var room [48]*term.Term // most lists stay on the stack
	values := append(room[:0], make([]*term.Term, len(sum.Subjects))...)
	var root *term.Term
	relevant := false
	for i := range sum.Subjects {
		subject := &sum.Subjects[i]
		if next := a.Heap.RootOf(c, subject.Place); next != root {
			root, relevant = next, next != nil && a.isRelevant(b.S, next)
		}
		if relevant || a.Goal.Keyed && a.Counts(subject.Release) {
			values[i] = a.SubjectValue(b.S, c, subject)
		}
	}
	a.noteUnknownRules(b.S, c)
	for _, arg := range c.Args {
		if arg = arg.Unbox(); arg.Kind == term.Closure {
			a.Heap.HavocAssigned(b.S, arg.Fn, arg.Parts)
		}
	}
	branches := []state.Branch{b}
	var spare []state.Branch
	for i, v := range values {
		if v == nil || isForwarded(sum.Subjects, values, i) {
			continue
		}
		subject := &sum.Subjects[i]
		// Each release of a place has a subject of its own, and all list the same holders.
		keeps := a.speaksFor(sum.Subjects, i)
		canSplit := a.Goal.IsOwed() && len(branches) == 1
		isLent := slices.ContainsFunc(subject.Cases, func(c summary.Case) bool { return c.Lent })
		if canSplit && isLent && branches[0].S.Reaches(v) {
			branches = a.splitByStatus(branches[0], c)
		}
		next := spare[:0]
		for _, b := range branches {
			next = a.applySubject(next, b, c, subject, v, keeps)
		}
		branches, spare = next, branches
	}
	for _, b := range branches {
		if !sum.Pure {
			a.Heap.HavocBy(b.S, c)
		}
		a.Heap.HavocGlobals(b.S, sum.Sets)
		if len(c.Free) > 0 {
			a.Heap.HavocCaptured(b.S, c.Callee.Fn, c.Free)
		}
	}
	return branches
}

// isForwarded reports whether subject i is a struct embedded in another that has the same
// release. The outer method passes the call on, so together they are one release.
func isForwarded(subjects []summary.Subject, values []*term.Term, i int) bool {
	inner := values[i]
	if subjects[i].Release.IsZero() || inner.Kind != term.FieldAddr || !inner.Step.Embedded {
		return false
	}
	for j, outer := range values {
		if j == i || outer == nil || subjects[j].Release != subjects[i].Release {
			continue
		}
		if subjects[j].Place.Depth() < subjects[i].Place.Depth() && outer.Identity() == inner.Identity() {
			return true
		}
	}
	return false
}

// isRelevant reports whether what a callee does under t can bear on the question.
func (a *Applier) isRelevant(s *state.State, t *term.Term) bool {
	if a.Goal.Everything {
		return true
	}
	t = t.Unbox()
	hasParts := t.Kind == term.Closure || t.Kind == term.Aggregate || t.Kind == term.Wrap
	if hasParts || t.Object().Local {
		return true // the path knows what is in it, and the callee may move that
	}
	sharesRoot := s.Ob.Handle != nil && s.Ob.Handle.Root != nil && s.Ob.Handle.Root == t.Root
	return s.Reaches(t) || s.Carries(t) || sharesRoot
}

// SubjectValue returns the caller's value for a subject of the callee's summary. It is nil if that is a constant or
// cannot be found, or if a rule says that the argument is only borrowed. Looking does not count as picking the handle out
// of a container, so the obligation stays as sure as it is.
func (a *Applier) SubjectValue(s *state.State, c *state.Call, subject *summary.Subject) *term.Term {
	if subject.Place.Root == summary.Param && c.Borrowed(subject.Place.Index) {
		return nil
	}
	vague, element := s.Ob.Vague, s.Ob.Element
	v := a.Heap.Resolve(s, c, subject.Place)
	element.Later = s.Ob.Element.Later
	s.Ob.Vague, s.Ob.Element = vague, element
	if v == nil || v.Unbox().Kind == term.Constant {
		return nil
	}
	return v
}

// speaksFor reports whether subject i is the one of its place that says where the value is kept.
func (a *Applier) speaksFor(subjects []summary.Subject, i int) bool {
	first := i
	for first > 0 && subjects[first-1].Place.Equal(subjects[i].Place) {
		first--
	}
	for j := first; j < len(subjects) && (j <= i || subjects[j].Place.Equal(subjects[i].Place)); j++ {
		if !subjects[j].Release.IsZero() && a.Counts(subjects[j].Release) {
			return j == i
		}
	}
	return first == i
}

// noteUnknownRules makes the handle undecided if it goes to a package that was
// analysed under other rules, which may not have known its pair.
func (a *Applier) noteUnknownRules(s *state.State, c *state.Call) {
	owesCustomPair := a.Goal.IsOwed() && !a.Goal.Pair.Builtin && s.Ob.Count > 0
	if owesCustomPair && a.Model.HadOtherRules(c.Callee) && slices.ContainsFunc(c.Args, s.Reaches) {
		s.Ob.Unknown = "it is passed to " + c.Name() + ", whose package was analysed without this rule file"
	}
}

// applySubject applies the cases of one subject, whose value is v. Each that fits gets a branch if v concerns the handle.
// Otherwise they are united, so that other values do not multiply the states. It appends the branches to those that it is given.
func (a *Applier) applySubject(branches []state.Branch, b state.Branch, c *state.Call, subject *summary.Subject, v *term.Term, keeps bool) []state.Branch {
	v.IsDescriptor = v.IsDescriptor || subject.IsDescriptor
	if subject.Asserts {
		a.Client.Asserted(b.S, v)
	}
	concerns := b.S.Ob.Handle != nil && (a.Heap.Designates(b.S, v, subject.Release) != memory.NotIt || b.S.Reaches(v))
	cases := make([]summary.Case, 0, 2)
	for _, candidate := range subject.Cases {
		switch {
		case candidate.Way != b.Way() && c.Role != state.Goroutine:
		case !a.Exits.Fits(b, c, candidate.Guard):
			canChangeVerdict := concerns && a.Goal.IsOwed()
			if !canChangeVerdict || candidate.Drops || c.Role == state.Goroutine {
				continue
			}
			// A state that was merged away may have had other arguments.
			if doubtful := b.Fork(); a.Exits.Guard(doubtful, c, candidate.Guard) && len(doubtful.S.Doubts) > len(b.S.Doubts) {
				a.applyEffect(doubtful, c, subject, v, candidate.Effect, keeps)
				branches = append(branches, doubtful)
			}
		case !candidate.Drops:
			cases = append(cases, candidate)
		case subject.Place.Has(summary.Element) && !b.S.Ob.Element.Later:
		case a.wouldSettle(b.S, v, subject.Release):
			if drop := b.Fork(); a.Exits.Guard(drop, c, candidate.Guard) {
				drop.S.Ob.Dropped, drop.S.Ob.Vague = true, true
				drop.S.Note(verdict.Event{Kind: verdict.Dropped, Instr: b.S.Written(c.Instr), Name: c.Name(), Subject: subject, Guard: candidate.Guard})
				branches = append(branches, drop)
			}
		}
	}
	if !concerns || len(cases) == 0 || c.Role == state.Goroutine {
		if len(cases) == 0 {
			cases = subject.Cases
		}
		e, first := summary.Unite(cases), len(branches)
		if a.Goal.Everything {
			// The question is whether any path releases it for certain.
			e.Vague = !slices.ContainsFunc(cases, func(c summary.Case) bool { return c.Delta < 0 && !c.Vague })
		}
		branches = a.splitByNil(branches, b, c, e, v)
		for _, b := range branches[first:] {
			a.applyEffect(b, c, subject, v, e, keeps)
		}
		return branches
	}
	for i, chosen := range cases {
		next := b
		if i < len(cases)-1 {
			next = b.Fork()
		}
		if a.Exits.Guard(next, c, chosen.Guard) {
			a.applyEffect(next, c, subject, v, chosen.Effect, keeps)
			branches = append(branches, next)
		}
	}
	return branches
}

// wouldSettle reports whether releasing v by key would surely take a count that the function owes.
func (a *Applier) wouldSettle(s *state.State, v *term.Term, key summary.Release) bool {
	isOwed := a.Goal.IsOwed() && s.Ob.Count > 0
	return isOwed && a.Counts(key) && a.Heap.Designates(s, v, key) == memory.Surely
}

// applyEffect does to v what e says. Only if keeps does it also put v where e says that it goes.
func (a *Applier) applyEffect(b state.Branch, c *state.Call, subject *summary.Subject, v *term.Term, e summary.Effect, keeps bool) {
	s := b.S
	vague := e.Vague || subject.Place.Has(summary.Element)
	releasesAllElements := e.Delta < 0 && !e.Vague && subject.Place.Has(summary.Element)
	if releasesAllElements && s.Reaches(v) {
		s.Ob.Vague = true // it may have been taken out of the elements
	}
	if b.Unwind != nil && a.Goal.IsLock() && s.Ob.Count == 0 {
		e.Delta = max(e.Delta, 0) // a callee that unlocks once too often as it unwinds is reported there
	}
	for range -e.Delta {
		if s.Ob.Count > 0 && e.Assumed&assumption.Closing != 0 && s.Reaches(v) {
			a.Assume(s, e.Assumed&assumption.Closing)
		}
		a.ReleaseValue(s, c, v, subject.Release, nil, guessOf(subject, e))
	}
	if b.Unwind != nil && !a.Goal.IsLock() {
		e.Delta = 0 // a count that the callee strands is reported there
	}
	for range e.Delta {
		a.retainByKey(s, c, v, subject.Release, vague)
	}
	isField := subject.Place.Depth() > 0 && !subject.Place.Has(summary.Element)
	if e.Clears && s.Ob.Handle != nil && v.Identity() == s.Ob.Handle {
		home := subject.Place
		home.Address = true
		switch {
		case isField:
			a.Heap.Write(s, a.Heap.Resolve(s, c, home), a.Terms.Constant(0))
		case home.Root == summary.Param && len(home.Path) == 1 && home.Depth() == 0:
			// As for renew(&conn): the variable has nil in it, or another handle.
			a.Heap.Write(s, a.Heap.Resolve(s, c, home), a.Terms.Symbol(c.ID))
		}
	}
	if !keeps || a.retainsWhatItKeeps(c, subject) {
		return
	}
	// What a handle's own method acquires is a handle of its own, although it points back: "tx, err := db.Begin()".
	if a.isOwnMethod(c, subject) && (c.Callee.Has(rules.Acquire) || len(e.Holders) == 0) {
		return
	}
	if a.isInnerWorking(c, subject, e) {
		e.Escapes, e.Lent, e.Unseen = false, false, false
	}
	switch {
	case !e.Escapes || a.isOwnMethod(c, subject):
	case isInReceiver(c, subject.Place) && !e.Global:
		a.escapeUnsealed(s, v)
	default:
		a.Escape(s, v, e.Global)
	}
	if e.Unseen && !a.isOwnMethod(c, subject) {
		a.obscure(s, c, v, isInReceiver(c, subject.Place))
	}
	if e.Lent && !a.isOwnMethod(c, subject) {
		a.Lend(s, v, state.LoanOf(b, c))
	}
	if len(e.Holders) > 0 && a.worthKeeping(s, v) {
		for _, holder := range e.Holders {
			if !staysInside(subject.Place, holder) || isInSight(holder) {
				a.Keep(b, c, holder, v)
			}
		}
	}
}

// retainByKey adds a count that a callee's summary lists under the key of its release.
func (a *Applier) retainByKey(s *state.State, c *state.Call, v *term.Term, key summary.Release, vague bool) {
	a.Client.Retained(s, c, v, key)
	switch {
	case !a.Counts(key) && !a.addsToInput(key):
	case a.Heap.Designates(s, v, key) != memory.Surely:
		if a.Goal.IsOwed() {
			a.Adjust(s, v, a.Goal.Pair.Name, 1)
		}
	case vague && s.Ob.Count > 0:
		s.Ob.Vague = true
	default:
		a.Client.Retain(s, c, vague)
	}
}

// addsToInput reports whether key names a pair whose retains add to the count of the input that the run follows.
func (a *Applier) addsToInput(key summary.Release) bool {
	if a.Goal.IsOwed() || key.Kind != summary.ByPair {
		return false
	}
	pair := a.Model.Rules.Pair(key.Name)
	return pair != nil && a.AddsTo(pair)
}

// guessOf returns why the release in an effect is taken to happen, or nothing if it surely does.
func guessOf(subject *summary.Subject, e summary.Effect) assumption.Set {
	guess := e.Assumed & assumption.Ending
	switch {
	case !e.Vague:
		return 0
	case subject.Place.Has(summary.Element):
		return guess | assumption.EveryElement
	}
	return cmp.Or(guess, assumption.CalleeReleases)
}
