package flow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// applySubjects applies what a callee's summary says of the values that it is given.
func (r *run) applySubjects(b branch, c *call, sum *summary.Function) []branch {
	// The summary names the values as they were at the call.
	values := make([]*term, len(sum.Subjects))
	var root *term
	relevant := false
	for i := range sum.Subjects {
		subject := &sum.Subjects[i]
		if next := r.rootOf(c, subject.Place); next != root {
			root, relevant = next, next != nil && r.isRelevant(b.s, next)
		}
		if relevant || r.goal.keyed && r.counts(subject.Release) {
			values[i] = r.subjectValue(b.s, c, subject)
		}
	}
	r.noteUnknownRules(b.s, c)
	writes := r.pkg.writesOf(c.callee)
	r.client.Inherits(writes)
	for _, arg := range c.args {
		if arg = arg.unbox(); arg.kind == closure {
			r.loosen(b.s, arg.fn, arg.parts)
		}
	}
	branches := []branch{b}
	for i, v := range values {
		if v == nil || isForwarded(sum.Subjects, values, i) {
			continue
		}
		subject := &sum.Subjects[i]
		// Each release of a place has a subject of its own, and all list the same holders.
		keeps := r.speaksFor(sum.Subjects, i)
		if r.goal.isOwed() && len(branches) == 1 && slices.ContainsFunc(subject.Cases, func(c summary.Case) bool { return c.Lent }) && branches[0].s.reaches(v) {
			branches = r.splitByStatus(branches[0], c)
		}
		var next []branch
		for _, b := range branches {
			next = append(next, r.applySubject(b, c, subject, v, keeps)...)
		}
		branches = next
	}
	for _, b := range branches {
		if !sum.Pure {
			r.forget(b.s, c.args, writes)
		}
		if len(c.free) > 0 {
			r.forgetCaptured(b.s, c.callee.fn, c.free)
		}
	}
	return branches
}

// isForwarded reports whether subject i is a struct embedded in another that has the same
// release. The outer method passes the call on, so together they are one release.
func isForwarded(subjects []summary.Subject, values []*term, i int) bool {
	inner := values[i]
	if subjects[i].Release == "" || inner.kind != fieldAddr || !inner.step.Embedded {
		return false
	}
	for j, outer := range values {
		if j != i && outer != nil && subjects[j].Release == subjects[i].Release && subjects[j].Place.Depth() < subjects[i].Place.Depth() && outer.identity() == inner.identity() {
			return true
		}
	}
	return false
}

// isRelevant reports whether what a callee does under t can bear on the question.
func (r *run) isRelevant(s *state, t *term) bool {
	if r.goal.everything {
		return true
	}
	t = t.unbox()
	return t.kind == closure || t.kind == aggregate || t.kind == wrap || t.object().local || s.reaches(t) || s.carries(t) ||
		s.ob.handle != nil && s.ob.handle.root != nil && s.ob.handle.root == t.root
}

func (r *run) subjectValue(s *state, c *call, subject *summary.Subject) *term {
	if subject.Place.Root == summary.Param && c.borrowed(subject.Place.Index) {
		return nil
	}
	vague := s.ob.vague
	v := r.resolve(s, c, subject.Place)
	s.ob.vague = vague
	if v == nil || v.unbox().kind == constant {
		return nil
	}
	return v
}

// speaksFor reports whether subject i is the one of its place that says where the value is kept.
func (r *run) speaksFor(subjects []summary.Subject, i int) bool {
	first := i
	for first > 0 && subjects[first-1].Place.Equal(subjects[i].Place) {
		first--
	}
	for j := first; j < len(subjects) && (j <= i || subjects[j].Place.Equal(subjects[i].Place)); j++ {
		if subjects[j].Release != "" && r.counts(subjects[j].Release) {
			return j == i
		}
	}
	return first == i
}

// noteUnknownRules makes the handle undecided if it goes to a package that was
// analysed under other rules, which may not have known its pair.
func (r *run) noteUnknownRules(s *state, c *call) {
	if r.goal.isOwed() && !r.goal.pair.Builtin && s.ob.count > 0 && r.pkg.hadOtherRules(c.callee) && slices.ContainsFunc(c.args, s.reaches) {
		s.ob.unknown = "it is passed to " + c.name() + ", whose package was analysed without this rule file"
	}
}

func (r *run) applySubject(b branch, c *call, subject *summary.Subject, v *term, keeps bool) []branch {
	if subject.Asserts {
		r.client.Asserted(b.s, v)
	}
	concerns := b.s.ob.handle != nil && (r.designates(b.s, v, subject.Release) != other || b.s.reaches(v))
	var cases []summary.Case
	var branches []branch
	for _, candidate := range subject.Cases {
		switch {
		case candidate.Way != b.way() && c.role != goroutine:
		case !r.fits(b, c, candidate.Guard):
			if !concerns || !r.goal.isOwed() || candidate.Drops || c.role == goroutine {
				continue
			}
			// A state that was merged away may have had other arguments.
			if doubtful := b.fork(); r.guard(doubtful, c, candidate.Guard) && len(doubtful.s.doubts) > len(b.s.doubts) {
				r.applyEffect(doubtful, c, subject, v, candidate.Effect, keeps)
				branches = append(branches, doubtful)
			}
		case !candidate.Drops:
			cases = append(cases, candidate)
		case r.goal.isOwed() && b.s.ob.count > 0 && r.counts(subject.Release) && r.designates(b.s, v, subject.Release) == surely:
			if drop := b.fork(); r.guard(drop, c, candidate.Guard) {
				drop.s.ob.dropped, drop.s.ob.vague = true, true
				drop.s.note(Event{Kind: Dropped, Instr: b.s.written(c.instr), Name: c.name()})
				branches = append(branches, drop)
			}
		}
	}
	if !concerns || len(cases) == 0 || c.role == goroutine {
		if len(cases) == 0 {
			cases = subject.Cases
		}
		e := unite(cases)
		for _, b := range r.splitByNil(b, c, e, v) {
			r.applyEffect(b, c, subject, v, e, keeps)
			branches = append(branches, b)
		}
		return branches
	}
	for i, chosen := range cases {
		next := b
		if i < len(cases)-1 {
			next = b.fork()
		}
		if r.guard(next, c, chosen.Guard) {
			r.applyEffect(next, c, subject, v, chosen.Effect, keeps)
			branches = append(branches, next)
		}
	}
	return branches
}

// unite returns an effect that may be any of the cases'.
func unite(cases []summary.Case) summary.Effect {
	e := cases[0].Effect
	for _, c := range cases[1:] {
		e = e.Unite(c.Effect)
	}
	return e
}

func (r *run) applyEffect(b branch, c *call, subject *summary.Subject, v *term, e summary.Effect, keeps bool) {
	s := b.s
	vague := e.Vague || subject.Place.Has(summary.Element)
	for range -e.Delta {
		r.releaseValue(s, c, v, subject.Release, nil, vague)
	}
	if b.unwind != nil && !r.goal.isLock() {
		e.Delta = 0 // a count that the callee strands is reported there
	}
	for range e.Delta {
		r.retainByKey(s, c, v, subject.Release, vague)
	}
	if e.Clears && s.ob.handle != nil && v.identity() == s.ob.handle && subject.Place.Depth() > 0 && !subject.Place.Has(summary.Element) {
		home := subject.Place
		home.Address = true
		r.write(s, r.resolve(s, c, home), r.constant(0))
	}
	if !keeps || r.retainsWhatItKeeps(c, subject) || r.isOwnMethod(c, subject) && (c.callee.has(rules.Acquire) || len(e.Holders) == 0) {
		return
	}
	if r.isInnerWorking(c, subject, e) {
		e.Escapes, e.Lent = false, false
	}
	switch {
	case !e.Escapes || r.isOwnMethod(c, subject):
	case isInReceiver(c, subject.Place) && !e.Global:
		r.escapeUnsealed(s, v)
	default:
		r.escape(s, v, e.Global)
	}
	if e.Lent && !r.isOwnMethod(c, subject) {
		r.lend(s, v, loanOf(b, c))
	}
	if len(e.Holders) > 0 && r.worthKeeping(s, v) {
		for _, holder := range e.Holders {
			if !staysInside(subject.Place, holder) || isInSight(holder) {
				r.keep(b, c, holder, v)
			}
		}
	}
}

// retainByKey adds a count that a callee's summary lists under the key of its release.
func (r *run) retainByKey(s *state, c *call, v *term, key string, vague bool) {
	r.client.Retained(s, c, v, key)
	counts := r.counts(key) || !r.goal.isOwed() && key[0] == '=' && r.pkg.rules.Pair(key[1:]) != nil && r.addsTo(r.pkg.rules.Pair(key[1:]))
	switch {
	case !counts:
	case r.designates(s, v, key) != surely:
		if r.goal.isOwed() {
			r.adjust(s, v, r.goal.pair.Name, 1)
		}
	case vague && s.ob.count > 0:
		s.ob.vague = true
	default:
		r.client.Retain(s, c, vague)
	}
}
