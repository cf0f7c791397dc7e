package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// In a function with more than manyDefers, idle calls are left off the stack,
// since each return runs all of it.
const manyDefers = 6

// deferCall evaluates the operands of a defer statement, stacks the call, and
// reports whether the path goes on.
func (r *run) deferCall(s *state, instr *ssa.Defer) bool {
	d := r.prepare(s, instr)
	d.role, d.early = deferred, s.ob.handle == nil
	if _, isBuiltin := instr.Call.Value.(*ssa.Builtin); !isBuiltin {
		sum := r.pkg.summaryOf(d.callee)
		d.recovers = sum.Recovers
		d.panics = d.callee == nil || slices.ContainsFunc(sum.Exits, func(e summary.Exit) bool { return e.Panic != nil })
	}
	owner := len(s.frames) - 1
	for s.frames[owner].role == loopBody {
		owner--
	}
	f := &s.frames[owner]
	if len(r.pkg.family(r.fn).defers) > manyDefers && r.isIdle(s, d) {
		if r.goal.everything {
			r.mayPerform(s, d)
		}
		return true
	}
	// Of the calls that a loop piles up, two of each kind are as good as all.
	bears := r.BearsOn(s, d)
	var alike []int
	for i, other := range f.defers {
		if other.instr == d.instr && other.early == d.early && r.BearsOn(s, other) == bears {
			alike = append(alike, i)
		}
	}
	enough := 2
	if bears && r.goal.isOwed() && r.goal.pair.Kind == rules.Refcount {
		enough = 3 // a count may have some to spare
	}
	if len(alike) >= enough {
		if bears {
			return false // leaving one out would falsify the count
		}
		// The new one may yet come to hold the handle.
		f.defers = slices.Delete(slices.Clone(f.defers), alike[0], alike[0]+1)
	}
	f.defers = append(f.defers, d)
	return true
}

func (r *run) runDeferred(s *state) bool {
	f := s.top()
	d := f.defers[len(f.defers)-1]
	f.defers = slices.Clip(f.defers[:len(f.defers)-1])
	r.deferMatters(s, d)
	return r.perform(s, d)
}

// deferMatters reports whether states must agree on a deferred call to be merged.
func (r *run) deferMatters(s *state, d *call) bool {
	if d.recovers || r.tracked.defers[d.instr] {
		return true
	}
	if d.callee != nil && d.callee.fn != nil && d.callee.fn.Parent() != nil {
		for _, i := range r.pkg.family(d.callee.fn).assigned[d.callee.fn] {
			if origin := d.free[i].origin; origin != nil && r.tracked.values[origin] != untracked {
				return true
			}
		}
	}
	if !r.BearsOn(s, d) {
		return false
	}
	if d.early {
		// States that lacked it may have been merged away before the handle was known.
		r.tracked.defers[d.instr] = true
		r.again = r.again || r.merged
	}
	return true
}

// BearsOn reports whether a call can do more than borrow the handle.
func (r *run) BearsOn(s *state, c *call) bool {
	if s.ob.handle == nil || r.goal.isOwed() && !s.ob.follows() {
		return false
	}
	if _, isBuiltin := c.common.Value.(*ssa.Builtin); isBuiltin {
		return false
	}
	given := c.value != nil && s.reaches(c.value) || slices.ContainsFunc(c.args, s.reaches)
	if given && !c.isResolved() {
		return true
	}
	if !given && s.ob.handle.local && !slices.ContainsFunc(s.memory, func(c cell) bool { return !c.object.local && s.reaches(c.content) }) {
		return false
	}
	does := r.foresee(s, c)
	return does.releases || does.acquires || does.keeps
}

// isIdle reports whether it cannot matter when a deferred call runs: it returns,
// assigns no variable, and is given only values that will never hold the handle.
func (r *run) isIdle(s *state, d *call) bool {
	if r.goal.keyed {
		return r.pkg.concernsAnother(r.goal.name, d.instr.(*ssa.Defer))
	}
	sum, rule := r.pkg.summaryOf(d.callee), d.callee.rule()
	if !d.isResolved() || len(sum.Exits) > 0 || sum.Recovers || rule.Exits || rule.Goexits || rule.FailsTest || rule.Panics != rules.PanicsUnstated ||
		slices.ContainsFunc(sum.Subjects, func(subject summary.Subject) bool { return subject.Place.Depth() > 0 && r.counts(subject.Release) }) {
		return false
	}
	if !r.capturesConstants(s, d) {
		return false
	}
	operands := slices.Clip(d.args)
	for _, variable := range d.free {
		operands = append(operands, s.content(variable))
	}
	return !slices.ContainsFunc(operands, func(t *term) bool {
		t = t.unbox()
		if t.isPath() && t.root != nil {
			t = t.root
		}
		return t.kind != symbol || t.pinned || t.place != nil || s.content(t) != nil
	})
}

// capturesConstants reports whether each variable that a call's literal captures has had its only assignment.
func (r *run) capturesConstants(s *state, c *call) bool {
	for i, variable := range c.free {
		family, content := r.pkg.family(c.callee.fn), s.content(variable)
		if content == nil || content.isZero() || len(family.stores[family.variable(c.callee.fn.FreeVars[i])]) != 1 {
			return false
		}
	}
	return true
}

// concernsAnother reports whether a deferred call only releases a lock with another name.
func (p *Package) concernsAnother(lock string, d *ssa.Defer) bool {
	c := p.staticCallee(&d.Call)
	if c == nil || len(c.Ops) != 1 || c.Ops[0].Role != rules.Release || c.Ops[0].Pair.Kind != rules.Lock {
		return false
	}
	name := keyedName(&d.Call, c, &c.Ops[0])
	return name != lock && name != "" && lock != ""
}
