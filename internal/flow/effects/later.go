package effects

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// maxNesting bounds the closures that are applied one inside another, where each calls one that it captures.
// What a closure further in is given is unseen.
const maxNesting = 8

// BearsOn reports whether a call can do more than borrow the handle. States must agree on a deferred call that can.
func (a *Applier) BearsOn(s *state.State, c *state.Call) bool {
	if s.Ob.Handle == nil || a.Goal.IsOwed() && !s.Ob.Follows() {
		return false
	}
	if _, isBuiltin := c.Common.Value.(*ssa.Builtin); isBuiltin {
		return false
	}
	given := c.Value != nil && s.Reaches(c.Value) || slices.ContainsFunc(c.Args, s.Reaches)
	if given && !c.IsResolved() {
		return true
	}
	isWithinReach := func(cell state.Cell) bool { return !cell.Object.Local && s.Reaches(cell.Content) }
	if !given && s.Ob.Handle.Local && !slices.ContainsFunc(s.Memory, isWithinReach) {
		return false
	}
	does := a.try(s, c)
	return does.releases || does.acquires || does.keeps
}

// CallLater takes a closure to be called at some time, with unknown arguments, as by "t.Cleanup(func() { f.Close() })".
// Of at, only the instruction counts.
func (a *Applier) CallLater(s *state.State, at *state.Call, fn *term.Term) {
	a.Heap.HavocAssigned(s, fn.Fn, fn.Parts)
	c := &state.Call{Instr: at.Instr, Role: state.Goroutine}
	a.Heap.Bind(c, fn)
	a.MayPerform(s, c)
	for _, subject := range a.Model.SummaryOf(c.Callee).Subjects {
		// It also acts on what the variable is given from now on.
		if root := a.Heap.RootOf(c, subject.Place); root != nil {
			s.Share(root.Object())
		}
	}
}

// MayPerform applies the effects of a call that may happen, without forking: all that it does on any exit, but for its retains.
// Each release comes with the guess [assumption.RunsLater]. The callee must not be nil.
func (a *Applier) MayPerform(s *state.State, c *state.Call) {
	if slices.Contains(a.nesting, c.Callee) {
		return // it calls itself, and all that it does is being applied
	}
	a.Steps++
	a.nesting = append(a.nesting, c.Callee)
	defer func() { a.nesting = a.nesting[:len(a.nesting)-1] }()
	if len(a.nesting) > maxNesting {
		for _, operand := range slices.Concat(c.Args, c.Free) {
			a.obscure(s, c, operand, false)
		}
		return
	}
	b := state.Branch{S: s}
	for i := range c.Callee.Ops {
		op := &c.Callee.Ops[i]
		if op.Role != rules.Release {
			continue
		}
		if a.ReleaseValue(s, c, a.Heap.Operand(b, c, op), a.Model.ReleaseKey(c.Callee, op), op, assumption.RunsLater) {
			return
		}
	}
	if a.mayReleaseReceiver(c) && a.ReleaseValue(s, c, c.Receiver(), summary.Method(c.Callee.Method), nil, assumption.RunsLater) {
		return
	}
	subjects := a.Model.SummaryOf(c.Callee).Subjects
	for i := range subjects {
		root := a.Heap.RootOf(c, subjects[i].Place)
		if root == nil || !a.Spend() {
			continue
		}
		if !a.isRelevant(s, root) && !a.Counts(subjects[i].Release) && !a.Goal.IsLock() {
			continue
		}
		if v := a.SubjectValue(s, c, &subjects[i]); v != nil {
			e := summary.Unite(subjects[i].Cases)
			e.Vague, e.Clears, e.Delta = true, false, min(e.Delta, 0)
			e.Assumed |= assumption.RunsLater
			isOutOfSight := func(holder summary.Place) bool { return a.Heap.RootOf(c, holder) == nil }
			e.Escapes = e.Escapes || slices.ContainsFunc(e.Holders, isOutOfSight)
			a.applyEffect(b, c, &subjects[i], v, e, a.speaksFor(subjects, i))
		}
	}
}

// A forecast says what a call could do to the handle.
type forecast struct{ releases, acquires, keeps bool }

// try returns what c could do to the handle, and leaves s as it is.
func (a *Applier) try(s *state.State, c *state.Call) forecast {
	var does forecast
	if c.Callee == nil || s.Ob.Handle == nil {
		return does
	}
	subjects := a.Model.SummaryOf(c.Callee).Subjects
	if a.isPlainlyIdle(c, subjects) {
		return does
	}
	a.Steps++
	trial := s.Clone()
	defer trial.Discard()
	trial.Ob.Count, trial.Ob.Vague, trial.Ob.Escaped, trial.Ob.Loans = 1, true, false, nil
	a.Client.Try(func() { a.MayPerform(trial, c) })
	does.releases = trial.Ob.Count < 1 && !trial.Ob.Escaped
	isGivenAway := trial.Ob.Escaped || len(trial.Ob.Loans) > 0 || trial.Ob.UnseenIn != s.Ob.UnseenIn
	does.keeps = isGivenAway || c.Callee.CanTake() && slices.ContainsFunc(c.Args, s.Reaches)
	for i := range c.Callee.Ops {
		if op := &c.Callee.Ops[i]; op.Role != rules.Release && model.IsKeyed(op) {
			does.acquires = does.acquires ||
				a.Heap.Designates(s, a.Heap.Operand(state.Branch{S: s}, c, op), summary.AnyMethod) == memory.Surely
		}
	}
	for i := range subjects {
		if v := a.SubjectValue(s, c, &subjects[i]); v != nil && s.Reaches(v) {
			does.keeps = true
		}
	}
	return does
}

// isPlainlyIdle reports whether the callee alone shows that a call does nothing to the handle, which saves a trial.
func (a *Applier) isPlainlyIdle(c *state.Call, subjects []summary.Subject) bool {
	if len(c.Callee.Ops) > 0 || c.Callee.Func != nil {
		return false // a rule speaks of it
	}
	if len(subjects) == 0 && (!c.IsMethod() || !a.mayBeRelease(c)) {
		return true
	}
	// Nothing keeps a lock, so only a release counts.
	return a.Goal.IsLock() && !c.Callee.Abstract && !slices.ContainsFunc(subjects, a.mayUnlock)
}

// mayUnlock reports whether the release of a subject can be that of the lock: it is the pair's own, or a call of
// a function value, or a method of an argument or of one of its fields, which can be a sync.Locker.
func (a *Applier) mayUnlock(subject summary.Subject) bool {
	key := subject.Release
	if key.IsZero() {
		return false
	}
	isNearMethod := key.Kind == summary.ByMethod && subject.Place.Depth() < 2
	return a.Counts(key) || key == summary.Call || isNearMethod
}

// ReleasesHandle reports whether a call could release the handle, on any of its exits. Handing it over does not count.
func (a *Applier) ReleasesHandle(s *state.State, c *state.Call) bool { return a.try(s, c).releases }

// A releaser is the answer to whether a closure releases a lock.
type releaser struct {
	lock     *term.Term
	releases bool
}

// MayRelease reports whether calling the closure fn could release the handle.
func (a *Applier) MayRelease(s *state.State, fn *term.Term) bool {
	known := a.releasers[fn]
	if a.Goal.IsLock() && known.lock == s.Ob.Handle {
		return known.releases // a lock is named by a path, which does not change
	}
	c := &state.Call{Instr: s.Ob.At, Role: state.Goroutine}
	a.Heap.Bind(c, fn)
	releases := a.ReleasesHandle(s, c)
	if a.Goal.IsLock() {
		if a.releasers == nil {
			a.releasers = map[*term.Term]releaser{}
		}
		a.releasers[fn] = releaser{s.Ob.Handle, releases}
	}
	return releases
}
