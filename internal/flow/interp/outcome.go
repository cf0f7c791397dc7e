package interp

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
)

// An Outcome is how some path ends: by leaving the function, by losing the
// handle in a loop, or with a misuse. Of the paths that end alike, the first is kept.
type Outcome struct {
	Key    uint64 // equal for paths that end alike; a client mixes in what it adds
	At     ssa.Instruction
	Way    summary.Way
	Guard  summary.Guard // what the inputs and results are on this way out
	Unwind *state.Unwind // what leaves the function, unless it returns

	Check  string // of a misuse
	Reason verdict.Reason
	Callee string

	Ob         state.Obligation
	Holdings   []effects.Holding
	Results    []summary.Value
	NilResults []bool
	Clears     bool           // the input's place has ceased to hold it
	InResult   *summary.Place // where a lock is, if a result leads to it
	Panicked   *state.Unwind  // the first panic or Goexit on the path, recovered or not
	FailedTest bool
	Trace      *state.Trace
	Route      state.Route
	Doubts     []ssa.Value // the conditions that the path contradicts
}

// IsFault reports whether the path misuses the handle or still holds it.
func (o *Outcome) IsFault() bool { return o.Check != "" || o.Ob.Count > 0 }

// Record keeps an outcome, unless one that ends alike came first, or the budget has run out.
func (m *Machine) Record(o *Outcome) {
	if m.byKey[o.Key] == nil && !m.Over {
		m.byKey[o.Key] = o
		m.Outcomes = append(m.Outcomes, o)
		if m.trace != nil {
			m.trace("outcome: " + o.String())
		}
	}
}

// NewOutcome returns the outcome of a path that ends at an instruction, for a client to complete and record.
func (m *Machine) NewOutcome(s *state.State, at ssa.Instruction) *Outcome {
	key := hash.Mix(s.Ob.Hash(), hash.Bit(s.FailedTest)|hash.Bit(s.Panicked != nil && m.Goal.IsOwed())<<1)
	if m.Goal.Apart && s.Ob.Count > 0 {
		key += hash.Mix(m.RouteKey(s), ir.PlaceKey(at))
	}
	return &Outcome{
		Key: key, At: at, Ob: s.Ob, Panicked: s.Panicked, FailedTest: s.FailedTest,
		Trace: s.Trace, Route: s.Route, Doubts: s.Doubts,
	}
}

// ExitOutcome returns the outcome of a path that leaves the function, for a client to complete and record.
func (m *Machine) ExitOutcome(s *state.State, at ssa.Instruction, way summary.Way, results []*term.Term) *Outcome {
	o := m.NewOutcome(s, at)
	o.Way, o.Unwind, o.Guard = way, s.Top().Unwinding, m.guardOf(s, at, results)
	o.Key = hash.Mix(o.Key, uint64(way))
	for _, cond := range o.Guard {
		about := uint64(cond.Root)<<8 + uint64(cond.Index)<<1 + hash.Bit(cond.Len) + hash.String(cond.Field)
		o.Key = hash.Mix(o.Key, hash.Range(cond.Range)+about)
	}
	return o
}

// NoteHolders adds to an outcome the places at which the handle outlives the function.
func (m *Machine) NoteHolders(s *state.State, o *Outcome, results []*term.Term) {
	o.Holdings = m.Effects.Holdings(s, results, s.IsHandle)
	for _, h := range o.Holdings {
		o.Key = hash.Mix(o.Key, hash.String(h.At.String()))
	}
}

// guardOf returns what is known of the results and deciding parameters, as far
// as every path that was merged into this one agrees.
func (m *Machine) guardOf(s *state.State, at ssa.Instruction, results []*term.Term) summary.Guard {
	var guard summary.Guard
	add := func(cond summary.Cond, t *term.Term, always summary.Range) {
		if cond.Range = s.RangeOf(t); !cond.Range.Equal(always) {
			guard = append(guard, cond)
		}
	}
	for _, i := range m.Work.Tracked.Guards {
		param := m.Params[i]
		if s.Ob.Handle != nil && !m.Goal.IsOwed() && s.Ob.Handle.DerivesFrom(param) {
			continue
		}
		add(summary.Cond{Root: summary.Param, Index: i}, param, summary.Any())
		for _, d := range param.Derived {
			if d.Kind == term.Length && !s.RangeOf(param).IsZero() {
				add(summary.Cond{Root: summary.Param, Index: i, Len: true}, d, summary.AtLeast(0))
			}
		}
	}
	for _, cond := range m.Work.Tracked.FieldGuards {
		// A state with no memory has what the caller gave.
		add(cond, m.Heap.FieldOf(new(state.State), m.Params[cond.Index], m.Fn.Params[cond.Index].Type(), cond.Field), summary.Any())
	}
	if m.Recovered != nil {
		add(summary.Cond{Root: summary.Recovered}, m.Recovered, summary.Any())
	}
	ret, _ := at.(*ssa.Return)
	for i, result := range results {
		t := m.Fn.Signature.Results().At(i).Type()
		if !ir.ReportsOn(t) {
			continue
		}
		if isAgreed := m.Work.Tracked.Seeded || ret != nil && ir.IsConstant(ret.Results[i]); !isAgreed {
			continue
		}
		known := s.RangeOf(result)
		if result.Kind != term.Constant || !ir.IsInteger(t) {
			known = known.Truth()
		}
		if !known.IsAny() {
			guard = append(guard, summary.Cond{Root: summary.Result, Index: i, Range: known})
		}
	}
	return guard
}
