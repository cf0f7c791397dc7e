package flow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// reachSite runs the acquire that the run is about. It returns the branches
// that follow this execution's handle, and whether s goes on without doing so.
func (f *Follower) reachSite(s *state, c *call) ([]branch, bool) {
	if s.ob.handle != nil {
		return nil, f.reachSiteAgain(s, c)
	}
	f.arrives = true
	if f.site.presumed && f.site.acquire == nil && c.isResolved() {
		return nil, true
	}
	if f.site.op != nil {
		return f.acquireByRule(s.clone(), c), true
	}
	var branches []branch
	acquire := f.acquireBySummary
	if f.site.callback != nil {
		acquire = f.acquireInCallback
	}
	for i := range f.site.acquire.Cases {
		if b, ok := acquire(s.clone(), c, i); ok {
			branches = append(branches, b)
		}
	}
	return branches, true
}

// reachSiteAgain checks the handle of an earlier iteration, and reports whether the path goes on.
func (f *Follower) reachSiteAgain(s *state, c *call) bool {
	at := s.written(c.instr)
	switch {
	case s.ob.count == 0:
		f.loopReleases = true
	case !f.isHeldAnywhere(s):
		f.lose(s, at, NextIteration)
		return false
	case f.site.keyed && !f.site.pair.Shared && f.designates(s, f.keyedHandle(branch{s: s}, c), ".") == surely:
		// Another count does no harm while the release of the last is deferred.
		if f.goal.isLock() || !slices.ContainsFunc(s.frames, func(fr frame) bool {
			return slices.ContainsFunc(fr.defers, func(d *call) bool { return f.BearsOn(s, d) })
		}) {
			f.lose(s, at, AcquiredAgain)
		}
	default:
		s.note(Event{Kind: Repeats, Instr: at})
	}
	return true
}

func (f *Follower) keyedHandle(b branch, c *call) *term {
	if f.site.op != nil {
		return f.operand(b, c, f.site.op)
	}
	on := *f.site.acquire.On
	if on.Root == summary.Result && on.Index < len(b.results) {
		return f.follow(b.s, b.results[on.Index], on)
	}
	if handle := f.resolve(b.s, c, on); handle != nil {
		return handle
	}
	return f.constant(0)
}

func (f *Follower) newHandle(s *state, c *call) *term {
	handle := s.newObject(mix(c.id, 12), nil)
	handle.pinned = true
	return handle
}

func (f *Follower) acquireByRule(s *state, c *call) []branch {
	op := f.site.op
	b := branch{s: s, results: f.unknownResults(c)}
	if f.wrapsWhatIsLent(b, c) {
		return nil
	}
	f.forget(s, c.args, nil)
	var handle *term
	if f.site.keyed {
		handle = f.keyedHandle(b, c)
	} else {
		handle = f.newHandle(s, c)
		root, place := f.selectorPlace(b, c, op.Value)
		if op.Value.Root == rules.Result {
			b.results[op.Value.Index] = f.plant(s, root, place.Path, handle, true)
		} else if s.rangeOf(root).IsZero() {
			return nil
		}
	}
	if !f.begin(s, c, handle) {
		return nil
	}
	if !f.site.keyed && op.Value.Root != rules.Result {
		root, place := f.selectorPlace(b, c, op.Value)
		f.plant(s, root, place.Path, handle, false)
	}
	if op.Pair.ByCall && op.Value.Root == rules.Result && op.Value.Index > 0 {
		s.ob.companion = b.results[0]
	}
	f.makeCarriers(b, c)
	if op.Owner != nil {
		s.ob.owner = f.selected(b, c, *op.Owner).identity()
	}
	if !f.movesOne(b, c, op) {
		s.ob.vague, s.ob.unknown = true, "it moves a number of counts that is not followed"
	}
	if op.OK == nil {
		return []branch{b}
	}
	status := f.selected(b, c, op.OK.Of)
	status.pinned = status.kind == symbol
	var branches []branch
	success, failure := outcomesOf(op.OK, status)
	if failed := b.fork(); f.goal.isLock() && !s.ob.vague && failed.s.assume(status, failure) {
		failed.s.ob.count, failed.s.ob.failed = 0, true
		failed.s.trace = &trace{Event: Event{Kind: Fails, Instr: failed.s.ob.at, Name: c.name()}}
		branches = append(branches, failed)
	}
	if s.assume(status, success) {
		branches = append(branches, b)
	}
	return branches
}

// wrapsWhatIsLent reports whether a standard acquire takes over a descriptor that
// the function did not make: a constant, a global, or an input. The standard library
// has no way to borrow one, so code wraps what it is only lent.
func (f *Follower) wrapsWhatIsLent(b branch, c *call) bool {
	return c.callee != nil && c.callee.obj != nil && f.pkg.isStandard(c.callee.pkg()) && slices.ContainsFunc(c.callee.rule().Takes, func(taken rules.Selector) bool {
		v := f.selected(b, c, taken).identity()
		source := c.source(taken.Index + int(bit(c.isMethod())))
		return source != nil && isInteger(source.Type()) && (v.kind == constant || v.rooted())
	})
}

func (f *Follower) acquireBySummary(s *state, c *call, variant int) (branch, bool) {
	yield := f.site.acquire.Cases[variant]
	b := branch{s: s, results: f.unknownResults(c)}
	if !f.guard(b, c, yield.Guard) {
		return b, false
	}
	for _, cond := range yield.Guard {
		if cond.Root == summary.Result {
			b.results[cond.Index].pinned = true
		}
	}
	f.forget(s, c.args, f.pkg.writesOf(c.callee))
	var handle *term
	if f.site.keyed {
		handle = f.keyedHandle(b, c)
	} else {
		handle = f.newHandle(s, c)
	}
	if !f.begin(s, c, handle) {
		return b, false
	}
	s.ob.variant, s.ob.vague = variant, s.ob.vague || len(yield.Holders) > 1
	for _, holder := range yield.Holders {
		if holder.Root == summary.Result && len(holder.Path) == 0 {
			b.results[holder.Index] = handle
		} else {
			f.keep(b, c, holder, handle)
			f.clearErrorBeside(b, c, holder)
		}
	}
	f.makeCarriers(b, c)
	// The callee may also keep an argument that now holds the handle.
	subjects := f.pkg.summaryOf(c.callee).Subjects
	for i := range subjects {
		v := f.subjectValue(s, c, &subjects[i])
		if v == nil || v.identity() == s.ob.handle && !f.goal.isLock() || !s.reaches(v) && !s.ob.handle.derivesFrom(v.unbox()) {
			continue
		}
		for _, holder := range unite(subjects[i].Cases).Holders {
			f.keep(b, c, holder, v)
			s.ob.vague = s.ob.vague || f.goal.isLock() // a guard may know whether it has unlocked
		}
	}
	return b, true
}

// begin starts to follow handle, unless the call creates no obligation on this path.
func (f *Follower) begin(s *state, c *call, handle *term) bool {
	st := f.site
	if st.keyed {
		// A function that unlocks first was entered holding the lock. A sketch cannot tell what came first.
		if isNil(s, c, handle) || f.goal.isLock() && f.sketch == nil && s.balanceOf(handle, st.pair.Name) < 0 {
			return false
		}
	}
	s.markDecisive()
	s.assumeReachable(handle)
	at := s.written(c.instr)
	s.ob = obligation{handle: handle.identity(), name: handle.lastField(), lock: f.pkg.lockOf(handle), field: handle.unbox().step, at: at, count: 1, loose: st.keyed && !f.goal.isLock()}
	s.ob.byMethod = !st.keyed && f.pkg.hasMethodRelease(st.pair)
	s.ob.vague = st.keyed && s.balanceOf(handle, st.pair.Name) > 0 // a release may be an earlier acquire's
	s.note(Event{Kind: Acquired, Instr: at, Name: c.name()})
	if st.borrows() {
		s.ob.count = 0
	}
	if st.keyed && st.pair.Kind == rules.Refcount && f.isKeptElsewhere(s) {
		f.HandOver(s, false)
	}
	return true
}

// isKeptElsewhere reports whether the handle was stored out of sight before it was retained.
func (f *Follower) isKeptElsewhere(s *state) bool {
	return slices.ContainsFunc(s.memory, func(c cell) bool {
		visible := c.object.rooted() && c.object.root.place.Root != summary.Global || c.object.local && !slices.Contains(s.shared, c.object)
		return !visible && s.reaches(c.content)
	})
}

// isNil reports whether the operand of a keyed acquire is nil, and else assumes
// that it is not. A number, such as a device, can be 0.
func isNil(s *state, c *call, handle *term) bool {
	i := slices.Index(c.args, handle)
	if i >= 0 && c.source(i) != nil && isInteger(c.source(i).Type()) {
		return false
	}
	return !s.assume(handle, summary.NonZero())
}

// isAcquire reports whether c is the call that the run is about.
func (f *Follower) isAcquire(c *call) bool {
	st := f.site
	return c.instr == st.instr && (st.channel == nil || c.callee == st.callee && c.source(0) == st.channel)
}
