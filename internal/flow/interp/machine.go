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

	Outcomes []*Outcome // in the order in which they were recorded
	Spent    int        // steps, with those of the earlier rounds

	engine *Engine
	byKey  map[uint64]*Outcome
	last   bool   // no round follows
	trace  tracer // nil unless the function is traced
}

// Begin gives the machine its client, and queues the first states at instruction next of a block.
// The parameters and captured variables get symbols that know their places. It is called once.
func (m *Machine) Begin(client Client, block *ssa.BasicBlock, next int) {
	m.Client, m.Effects.Client, m.Observer = client, client, client
	s := m.engine.states.Start(m.Terms, state.Frame{Body: m.IR.Body(m.Fn), Block: block, Next: next})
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
	if m.trace != nil {
		m.trace.run(m, s)
	}
	for _, start := range client.Start(s) {
		m.Work.Enqueue(start)
	}
}

// Drain runs the states breadth first, so that paths are short, and those with
// fewer doubts first, so that a doubtful state never displaces a sure one.
// It stops early if the budget runs out, which sets Over, or if another round will do better.
func (m *Machine) Drain() {
	defer m.close()
	for doubts := 0; doubts < m.Work.QueueCount(); doubts++ {
		if doubts > 0 && !m.Work.Merged {
			return // every path was followed
		}
		if doubts > 1 && m.isRoundDue() {
			return
		}
		for s := m.Work.Dequeue(doubts); s != nil; s = m.Work.Dequeue(doubts) {
			if s.Pending && !m.meet(s) {
				s.Discard()
				continue
			}
			for m.step(s) && !m.Over {
				m.Steps++
			}
			if !s.Queued {
				s.Discard() // its path has ended
			}
			if m.Steps++; m.Over || m.Steps > m.Budget {
				m.Over = true
				return
			}
		}
	}
}

func (m *Machine) close() {
	m.engine.Steps += m.Steps
	if m.Work.Clear(); m.Terms.IsLong() {
		m.engine.states = state.Pool{} // its states would keep all those terms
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
	if isSettled := s.Ob.Handle != nil && !s.Ob.Follows(); isSettled && ownsValue(m.Run) {
		return false // nothing more can go wrong
	}
	m.Work.Collect(s)
	if !m.Client.Admit(s) {
		return false
	}
	isAdmitted := m.Work.Admit(s)
	if m.trace != nil {
		m.trace.meeting(s, isAdmitted)
	}
	return isAdmitted
}

// owes reports whether the function has acquired the handle on the path of s, and has yet to release it.
func owes(r *state.Run, s *state.State) bool { return r.Goal.IsOwed() && s.Ob.Count > 0 }

// ownsValue reports whether the run follows a handle that its acquire makes, unlike a lock, which is there before.
func ownsValue(r *state.Run) bool { return r.Goal.IsOwed() && !r.Goal.Keyed }
