package flow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// callLater takes a function value to be called at some time, with unknown arguments.
func (r *run) callLater(s *state, at *call, fn *term) {
	r.loosen(s, fn.fn, fn.parts)
	c := &call{instr: at.instr, role: goroutine}
	r.bind(c, fn)
	r.mayPerform(s, c)
	for _, subject := range r.pkg.summaryOf(c.callee).Subjects {
		// It also acts on what the variable is given from now on.
		if root := r.rootOf(c, subject.Place); root != nil {
			s.share(root.object())
		}
	}
}

// mayPerform applies the effects of a call that may happen, without forking.
func (r *run) mayPerform(s *state, c *call) {
	const maxNesting = 3
	if r.nesting >= maxNesting {
		return
	}
	r.steps++
	r.nesting++
	defer func() { r.nesting-- }()
	b := branch{s: s}
	for i := range c.callee.Ops {
		if op := &c.callee.Ops[i]; op.Role == rules.Release && r.releaseValue(s, c, r.operand(b, c, op), r.pkg.releaseKey(c.callee, op), op, true) {
			return
		}
	}
	if c.isMethod() && len(c.args) > 0 && r.mayBeRelease(c) && r.releaseValue(s, c, c.receiver(), "."+c.callee.method, nil, true) {
		return
	}
	subjects := r.pkg.summaryOf(c.callee).Subjects
	for i := range subjects {
		if root := r.rootOf(c, subjects[i].Place); root == nil || !r.spend() || !r.isRelevant(s, root) && !r.counts(subjects[i].Release) && !r.goal.isLock() {
			continue
		}
		if v := r.subjectValue(s, c, &subjects[i]); v != nil {
			e := unite(subjects[i].Cases)
			e.Vague, e.Clears, e.Delta = true, false, min(e.Delta, 0)
			e.Escapes = e.Escapes || slices.ContainsFunc(e.Holders, func(p summary.Place) bool { return r.rootOf(c, p) == nil })
			r.applyEffect(b, c, &subjects[i], v, e, r.speaksFor(subjects, i))
		}
	}
}

// receiver returns the first argument, without its box unless c dispatches on that.
func (c *call) receiver() *term {
	t := c.args[0]
	if c.callee.abstract {
		return t
	}
	return t.unbox()
}

// A forecast says what a call could do to the handle.
type forecast struct{ releases, acquires, keeps bool }

// foresee returns what c could do to the handle, and leaves s as it is.
func (r *run) foresee(s *state, c *call) forecast {
	var does forecast
	if c.callee == nil || s.ob.handle == nil {
		return does
	}
	subjects := r.pkg.summaryOf(c.callee).Subjects
	if len(subjects)+len(c.callee.Ops) == 0 && c.callee.Func == nil && (!c.isMethod() || !r.mayBeRelease(c)) {
		return does
	}
	if len(c.callee.Ops) == 0 && c.callee.Func == nil && r.goal.isLock() && !c.callee.abstract && !slices.ContainsFunc(subjects, func(subject summary.Subject) bool {
		return subject.Release != "" && (r.counts(subject.Release) || subject.Release == summary.Call || subject.Release[0] == '.' && subject.Place.Depth() < 2)
	}) {
		return does
	}
	r.steps++
	trial := s.clone()
	trial.ob.count, trial.ob.vague, trial.ob.escaped, trial.ob.loans = 1, true, false, nil
	r.client.Try(func() { r.mayPerform(trial, c) })
	does.releases = trial.ob.count < 1 && !trial.ob.escaped
	does.keeps = trial.ob.escaped || len(trial.ob.loans) > 0 || len(c.callee.rule().Takes) > 0 && slices.ContainsFunc(c.args, s.reaches)
	for i := range c.callee.Ops {
		if op := &c.callee.Ops[i]; op.Role != rules.Release && isKeyed(op) {
			does.acquires = does.acquires || r.designates(s, r.operand(branch{s: s}, c, op), ".") == surely
		}
	}
	for i := range subjects {
		if v := r.subjectValue(s, c, &subjects[i]); v != nil && s.reaches(v) {
			does.keeps = true
		}
	}
	return does
}

func (r *run) releasesHandle(s *state, c *call) bool { return r.foresee(s, c).releases }

// A releaser is the answer to whether a closure releases a lock.
type releaser struct {
	lock     *term
	releases bool
}

// MayRelease reports whether calling the closure fn could release the handle.
func (r *run) MayRelease(s *state, fn *term) bool {
	known := r.releasers[fn]
	if r.goal.isLock() && known.lock == s.ob.handle {
		return known.releases // a lock is named by a path, which does not change
	}
	c := &call{instr: s.ob.at, role: goroutine}
	r.bind(c, fn)
	releases := r.releasesHandle(s, c)
	if r.goal.isLock() {
		if r.releasers == nil {
			r.releasers = map[*term]releaser{}
		}
		r.releasers[fn] = releaser{s.ob.handle, releases}
	}
	return releases
}
