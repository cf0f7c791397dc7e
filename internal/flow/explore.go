package flow

import "github.com/pairlint/pairlint/internal/flow/summary"

// refineFrom runs until no doubt is left to settle, for at most that many rounds. A run merges states
// that agree on the tracked values, so a path that it reaches is consistent, but others may have been
// merged away. If an outcome is reached only past a contradiction, the next round tracks the contradicted conditions.
//
// start returns a machine that is ready to run. It is given that of the last round, which at first is r and can be nil.
func (p *Package) refineFrom(r *run, tracked *tracking, rounds int, start func(*tracking, *run) *run) *run {
	for {
		previous := r
		r = start(tracked, previous)
		r.last = rounds == 1
		r.drain()
		if r.spent = r.steps; previous != nil {
			r.spent += previous.spent
			previous.spent = r.spent
		}
		if r.over && previous != nil && !previous.over && !r.goal.isOwed() {
			return previous // its doubtful outcomes count as possible
		}
		if r.over && tracked.seeded {
			tracked = newTracking(p, r.fn, false)
			rounds = max(rounds, 2)
			continue
		}
		if rounds--; r.over || rounds == 0 || !r.refine() {
			return r
		}
	}
}

// refine tracks the conditions that the outcomes which matter contradict, and reports whether another round would differ.
func (r *run) refine() bool {
	changed := r.again
	for _, o := range r.outcomes {
		if len(o.doubts) > 0 && r.client.Matters(o) {
			for _, v := range o.doubts {
				changed = r.tracked.add(v, exactly) || changed
			}
		}
	}
	return changed
}

// isWorthSettling is [client.Matters] for a run that goes into a summary. A doubtful return counts as
// possible, and callers seldom depend on the details of a large function's.
func (r *run) isWorthSettling(o *outcome) bool {
	return o.way != summary.Returns || r.goal.release != "" || r.pkg.family(r.fn).size <= largeFunction
}
