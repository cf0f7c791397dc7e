package interp

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// recover stops the panic of the frame below, if this frame was deferred by it.
func (m *Machine) recover(s *state.State, c *state.Call) *term.Term {
	n := len(s.Frames)
	if n == 1 {
		if _, direct := c.Instr.(*ssa.Call); !direct {
			return m.Terms.Constant(0)
		}
		// Whether this function was deferred is the caller's knowledge.
		if m.Recovered == nil {
			m.Recovered = m.Terms.Symbol(c.ID)
		}
		return m.Recovered
	}
	below := &s.Frames[n-2]
	if s.Top().Role != state.Deferred || !below.IsPanicking() {
		return m.Terms.Constant(0)
	}
	below.Recovered = true
	value := m.Terms.Symbol(c.ID)
	s.Constrain(value, summary.NonZero())
	return value
}

// deferCall evaluates the operands of a defer statement, stacks the call, and
// reports whether the path goes on.
func (m *Machine) deferCall(s *state.State, instr *ssa.Defer) bool {
	d := m.prepare(s, instr)
	d.Role, d.Early = state.Deferred, s.Ob.Handle == nil
	if _, isBuiltin := instr.Call.Value.(*ssa.Builtin); !isBuiltin {
		sum := m.Model.SummaryOf(d.Callee)
		d.Recovers = sum.Recovers
		d.Panics = d.Callee == nil || slices.ContainsFunc(sum.Exits, func(e summary.Exit) bool { return e.Panic != nil })
	}
	owner := len(s.Frames) - 1
	for s.Frames[owner].Role == state.LoopBody {
		owner--
	}
	f := &s.Frames[owner]
	if len(m.IR.Family(m.Fn).Defers) > manyDefers && m.isIdle(s, d) {
		if m.Goal.Everything {
			m.Effects.MayPerform(s, d)
		}
		return true
	}
	// Of the calls that a loop piles up, two of each kind are as good as all.
	bears := m.Effects.BearsOn(s, d)
	var alike []int
	for i, other := range f.Defers {
		if other.Instr == d.Instr && other.Early == d.Early && m.Effects.BearsOn(s, other) == bears {
			alike = append(alike, i)
		}
	}
	enough := 2
	if bears && m.Goal.IsOwed() && m.Goal.Pair.Kind == rules.Refcount {
		enough = 3 // a count may have some to spare
	}
	if len(alike) >= enough {
		if bears {
			return false // leaving one out would falsify the count
		}
		// The new one may yet come to hold the handle.
		f.Defers = slices.Delete(slices.Clone(f.Defers), alike[0], alike[0]+1)
	}
	f.Defers = append(f.Defers, d)
	return true
}

func (m *Machine) runDeferred(s *state.State) bool {
	f := s.Top()
	d := f.Defers[len(f.Defers)-1]
	f.Defers = slices.Clip(f.Defers[:len(f.Defers)-1])
	m.Work.DeferMatters(s, d)
	return m.perform(s, d)
}

// isIdle reports whether it cannot matter when a deferred call runs: it returns,
// assigns no variable, and is given only values that will never hold the handle.
func (m *Machine) isIdle(s *state.State, d *state.Call) bool {
	if m.Goal.Keyed {
		return m.Model.ConcernsAnother(m.Goal.Name, d.Instr.(*ssa.Defer))
	}
	sum, rule := m.Model.SummaryOf(d.Callee), d.Callee.Rule()
	justReturns := d.IsResolved() && len(sum.Exits) == 0 && !sum.Recovers
	leavesByRule := rule.Exits || rule.Goexits || rule.Panics != rules.PanicsUnstated
	if !justReturns || leavesByRule || rule.FailsTest {
		return false
	}
	releasesInside := func(subject summary.Subject) bool { return subject.Place.Depth() > 0 && m.Counts(subject.Release) }
	if slices.ContainsFunc(sum.Subjects, releasesInside) || !m.CapturesConstants(s, d) {
		return false
	}
	operands := slices.Clip(d.Args)
	for _, variable := range d.Free {
		operands = append(operands, s.Content(variable))
	}
	return !slices.ContainsFunc(operands, func(t *term.Term) bool {
		t = t.Unbox()
		if t.IsPath() && t.Root != nil {
			t = t.Root
		}
		isStranger := t.Kind == term.Symbol && !t.FromAcquire && t.Place == nil
		return !isStranger || s.Content(t) != nil
	})
}
