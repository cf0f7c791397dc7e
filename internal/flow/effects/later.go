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

// BearsOn reports whether a call can do more than borrow the handle.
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
	if !given && s.Ob.Handle.Local && !slices.ContainsFunc(s.Memory, func(c state.Cell) bool { return !c.Object.Local && s.Reaches(c.Content) }) {
		return false
	}
	does := a.try(s, c)
	return does.releases || does.acquires || does.keeps
}

// CallLater takes a function value to be called at some time, with unknown arguments.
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

// MayPerform applies the effects of a call that may happen, without forking.
func (a *Applier) MayPerform(s *state.State, c *state.Call) {
	const maxNesting = 3
	if a.nesting >= maxNesting {
		return
	}
	a.Steps++
	a.nesting++
	defer func() { a.nesting-- }()
	b := state.Branch{S: s}
	for i := range c.Callee.Ops {
		if op := &c.Callee.Ops[i]; op.Role == rules.Release && a.ReleaseValue(s, c, a.Heap.Operand(b, c, op), a.Model.ReleaseKey(c.Callee, op), op, assumption.RunsLater) {
			return
		}
	}
	if c.IsMethod() && len(c.Args) > 0 && a.mayBeRelease(c) && a.ReleaseValue(s, c, c.Receiver(), summary.Method(c.Callee.Method), nil, assumption.RunsLater) {
		return
	}
	subjects := a.Model.SummaryOf(c.Callee).Subjects
	for i := range subjects {
		if root := a.Heap.RootOf(c, subjects[i].Place); root == nil || !a.Spend() || !a.isRelevant(s, root) && !a.Counts(subjects[i].Release) && !a.Goal.IsLock() {
			continue
		}
		if v := a.SubjectValue(s, c, &subjects[i]); v != nil {
			e := summary.Unite(subjects[i].Cases)
			e.Vague, e.Clears, e.Delta = true, false, min(e.Delta, 0)
			e.Assumed |= assumption.RunsLater
			e.Escapes = e.Escapes || slices.ContainsFunc(e.Holders, func(p summary.Place) bool { return a.Heap.RootOf(c, p) == nil })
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
	if len(subjects)+len(c.Callee.Ops) == 0 && c.Callee.Func == nil && (!c.IsMethod() || !a.mayBeRelease(c)) {
		return does
	}
	if len(c.Callee.Ops) == 0 && c.Callee.Func == nil && a.Goal.IsLock() && !c.Callee.Abstract && !slices.ContainsFunc(subjects, func(subject summary.Subject) bool {
		return !subject.Release.IsZero() && (a.Counts(subject.Release) || subject.Release == summary.Call || subject.Release.Kind == summary.ByMethod && subject.Place.Depth() < 2)
	}) {
		return does
	}
	a.Steps++
	trial := s.Clone()
	trial.Ob.Count, trial.Ob.Vague, trial.Ob.Escaped, trial.Ob.Loans = 1, true, false, nil
	a.Client.Try(func() { a.MayPerform(trial, c) })
	does.releases = trial.Ob.Count < 1 && !trial.Ob.Escaped
	does.keeps = trial.Ob.Escaped || len(trial.Ob.Loans) > 0 || trial.Ob.UnseenIn != s.Ob.UnseenIn || len(c.Callee.Rule().Takes) > 0 && slices.ContainsFunc(c.Args, s.Reaches)
	for i := range c.Callee.Ops {
		if op := &c.Callee.Ops[i]; op.Role != rules.Release && model.IsKeyed(op) {
			does.acquires = does.acquires || a.Heap.Designates(s, a.Heap.Operand(state.Branch{S: s}, c, op), summary.AnyMethod) == memory.Surely
		}
	}
	for i := range subjects {
		if v := a.SubjectValue(s, c, &subjects[i]); v != nil && s.Reaches(v) {
			does.keeps = true
		}
	}
	return does
}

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
