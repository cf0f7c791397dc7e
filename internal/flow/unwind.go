package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/summary"
	"github.com/pairlint/pairlint/rules"
)

func (f *frame) isPanicking() bool {
	return f.unwinding != nil && f.unwinding.way == summary.Panics && !f.recovered
}

// isLeaving reports whether f is running its deferred calls.
func (f *frame) isLeaving() bool {
	if f.unwinding != nil {
		return true
	}
	switch f.block.Instrs[min(f.next, len(f.block.Instrs)-1)].(type) {
	case *ssa.RunDefers, *ssa.Return:
		return true
	}
	return false
}

// canUnwind reports whether a panic here could change the answer.
func (r *run) canUnwind(s *state) bool {
	if r.level == rules.None {
		return false
	}
	if r.site == nil || s.ob.count > 0 {
		return true
	}
	defers := slices.ContainsFunc(s.frames, func(f frame) bool { return len(f.defers) > 0 })
	if s.ob.handle == nil {
		return defers && (len(s.frames) > 1 || r.site.ahead == nil)
	}
	return defers && !s.ob.vague
}

// startUnwinding makes s panic or Goexit at an instruction of its top frame.
func (r *run) startUnwinding(s *state, at ssa.Instruction, way summary.Way, cause summary.Panic) {
	if !r.canUnwind(s) {
		return
	}
	if way == summary.Panics && cause.Cause != summary.Callback && cause.Level == rules.Visible && (r.log != nil || cause.Depth > 1) {
		if r.setTrigger(at, &cause); cause.Trigger == summary.State && cause.Depth > 1 {
			cause.Level = rules.Dynamic
		}
	}
	if cause.Level > r.level {
		return
	}
	u := &unwind{at: s.written(at), way: way, cause: cause}
	if s.panicked == nil || s.panicked.early {
		u.early = s.ob.handle == nil
		s.panicked = u
	}
	s.note(Event{Kind: Unwinds, Instr: u.at, Panic: &u.cause, Goexit: way == summary.Goexits})
	s.top().startUnwinding(u)
	r.merge(s)
}

func (f *frame) startUnwinding(u *unwind) {
	if f.unwinding != nil && f.unwinding.way == summary.Goexits {
		return // recovering a later panic does not stop a Goexit
	}
	f.unwinding, f.recovered = u, false
}

// written returns instr, or if the builder made it, the call in the source that led to it.
func (s *state) written(instr ssa.Instruction) ssa.Instruction {
	for i := len(s.frames) - 1; i > 0 && s.frames[i].body.fn.Synthetic != "" && !isLoopBody(s.frames[i].body.fn); i-- {
		instr = s.frames[i].caller
	}
	return instr
}

// unwindFrame takes one step of a panic or Goexit: it runs the last deferred
// call, resumes after a recover, or passes to the frame below.
func (r *run) unwindFrame(s *state) bool {
	f := s.top()
	u := f.unwinding
	switch {
	case len(f.defers) > 0:
		return r.runDeferred(s)
	case f.recovered:
		s.note(Event{Kind: Recovers, Instr: u.at})
		f.unwinding, f.recovered = nil, false
		f.block, f.next = f.body.fn.Recover, 0
		if f.block == nil {
			zeros := slices.Repeat([]*term{r.constant(0)}, f.body.fn.Signature.Results().Len())
			return r.leave(s, u.at, zeros)
		}
		return true
	case len(s.frames) == 1:
		r.finish(s, u.at, u.way, nil)
		return false
	case f.role == goroutine:
		return false // its panic ends the process
	}
	s.frames = s.frames[:len(s.frames)-1]
	s.top().startUnwinding(u)
	return true
}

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
	// Of the calls that a loop piles up, two of each kind are as good as all.
	f, bears := &s.frames[owner], r.bearsOn(s, d)
	var alike []int
	for i, other := range f.defers {
		if other.instr == d.instr && other.early == d.early && r.bearsOn(s, other) == bears {
			alike = append(alike, i)
		}
	}
	if len(alike) >= 2 {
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
	if !r.bearsOn(s, d) {
		return false
	}
	if d.early {
		// States that lacked it may have been merged away before the handle was known.
		r.tracked.defers[d.instr] = true
		r.again = r.again || r.merged
	}
	return true
}

// bearsOn reports whether a call can do more than borrow the handle.
func (r *run) bearsOn(s *state, c *call) bool {
	if s.ob.handle == nil || r.site != nil && !s.ob.follows() {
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
