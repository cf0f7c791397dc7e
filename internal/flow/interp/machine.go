package interp

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/exits"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/merge"
	"github.com/pairlint/pairlint/internal/flow/owner"
	"github.com/pairlint/pairlint/internal/flow/panics"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// A Machine explores the paths of one function once, with a fixed set of tracked values.
type Machine struct {
	*state.Run
	Owners  *owner.Owners
	Heap    *memory.Heap
	Work    *merge.Worklist
	Exits   *exits.Returner
	Effects *effects.Applier
	Panics  *panics.Rater
	Client  Client

	Outcomes []*Outcome
	Spent    int // steps, with those of the earlier rounds

	engine *Engine
	byKey  map[uint64]*Outcome
	last   bool // no round follows
}

// Begin queues the first states, at an instruction of a block.
func (m *Machine) Begin(client Client, block *ssa.BasicBlock, next int) {
	m.Client, m.Effects.Client, m.Observer = client, client, client
	s := &state.State{Frames: []state.Frame{{Body: m.IR.Body(m.Fn), Block: block, Next: next}}, Searches: new(uint32)}
	input := func(v ssa.Value, root summary.Root, i int) *term.Term {
		t := m.Fresh(s, v)
		t.Place = &summary.Place{Root: root, Index: i}
		s.Top().Set(v, t)
		return t
	}
	for i, v := range m.Fn.Params {
		m.Params = append(m.Params, input(v, summary.Param, i))
	}
	for i, v := range m.Fn.FreeVars {
		m.Free = append(m.Free, input(v, summary.Free, i))
	}
	for _, start := range client.Start(s) {
		m.Work.Enqueue(start)
	}
}

// Drain runs the states breadth first, so that paths are short, and those with
// fewer doubts first, so that a doubtful state never displaces a sure one.
func (m *Machine) Drain() {
	defer func() { m.engine.Steps += m.Steps }()
	for doubts := 0; doubts < m.Work.QueueCount(); doubts++ {
		if doubts > 0 && !m.Work.Merged {
			return // every path was followed
		}
		if doubts > 1 && m.isRoundDue() {
			return
		}
		for s := m.Work.Dequeue(doubts); s != nil; s = m.Work.Dequeue(doubts) {
			if s.Pending && !m.meet(s) {
				continue
			}
			for m.step(s) && !m.Over {
				m.Steps++
			}
			if m.Steps++; m.Over || m.Steps > m.Budget {
				m.Over = true
				return
			}
		}
	}
}

// isRoundDue reports whether a doubtful fault has been found that another round will settle.
func (m *Machine) isRoundDue() bool {
	return m.Goal.IsOwed() && !m.last && slices.ContainsFunc(m.Outcomes, func(o *Outcome) bool {
		return len(o.Doubts) > 0 && m.Client.Matters(o) && !m.Work.Tracked.CoversAll(o.Doubts)
	})
}

// meet reports whether s goes on from a point where paths can meet.
func (m *Machine) meet(s *state.State) bool {
	s.Pending, s.Forked = false, false
	if m.Goal.IsOwed() && !m.Goal.Keyed && s.Ob.Handle != nil && !s.Ob.Follows() {
		return false // nothing more can go wrong
	}
	m.Work.Collect(s)
	return m.Client.Admit(s) && m.Work.Admit(s)
}
