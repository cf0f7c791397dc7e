package interp

import (
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/merge"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// Refine runs until no doubt is left to settle, for at most that many rounds. A run merges states
// that agree on the tracked values, so a path that it reaches is consistent, but others may have been
// merged away. If an outcome is reached only past a contradiction, the next round tracks the contradicted conditions.
//
// start returns a machine that is ready to run. It is given that of the last round, which at first is r and can be nil.
func (e *Engine) Refine(r *Machine, tracked *merge.Tracking, rounds int, start func(*merge.Tracking, *Machine) *Machine) *Machine {
	for {
		previous := r
		r = start(tracked, previous)
		r.last = rounds == 1
		r.Drain()
		if r.Spent = r.Steps; previous != nil {
			r.Spent += previous.Spent
			previous.Spent = r.Spent
		}
		if canFallBack := previous != nil && !previous.Over && !r.Goal.IsOwed(); r.Over && canFallBack {
			return previous // its doubtful outcomes count as possible
		}
		if r.Over && tracked.Seeded {
			tracked = merge.NewTracking(e.Model, r.Fn, false)
			rounds = max(rounds, 2)
			continue
		}
		if rounds--; r.Over || rounds == 0 || !r.Refine() {
			return r
		}
	}
}

// Refine tracks the conditions that the outcomes which matter contradict, and reports whether another round would differ.
func (m *Machine) Refine() bool {
	changed := m.Work.Again
	for _, o := range m.Outcomes {
		if len(o.Doubts) > 0 && m.Client.Matters(o) {
			for _, v := range o.Doubts {
				changed = m.Work.Tracked.Add(v, merge.Exactly) || changed
			}
		}
	}
	return changed
}

// IsWorthSettling is [Client.Matters] for a run that goes into a summary. A doubtful return counts as
// possible, and callers seldom depend on the details of a large function's.
func (m *Machine) IsWorthSettling(o *Outcome) bool {
	return o.Way != summary.Returns || !m.Goal.Release.IsZero() || m.IR.Family(m.Fn).Size <= ir.LargeFunction
}
