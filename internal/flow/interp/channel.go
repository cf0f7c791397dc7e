package interp

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
)

func (m *Machine) channelCall(s *state.State, instr ssa.Instruction, callee *model.Callee, ch ssa.Value) *state.Call {
	return &state.Call{Instr: instr, Callee: callee, Args: []*term.Term{m.value(s, ch)}, Sources: []ssa.Value{ch}}
}

// send hands a value over to whoever receives it, and reports whether s goes straight on.
func (m *Machine) send(s *state.State, instr ssa.Instruction, ch, value ssa.Value) bool {
	if m.IR.IsSemaphore(ch) {
		return m.perform(s, m.channelCall(s, instr, m.Model.Send, ch))
	}
	if channel := m.value(s, ch); m.isHandoff(s, channel) && s.Reaches(m.value(s, value)) {
		m.Heap.Write(s, m.slotOf(channel), m.value(s, value))
		s.Note(verdict.Event{Kind: verdict.Sent, Instr: instr})
		return true
	}
	m.Delegate(s)
	m.Effects.Escape(s, m.value(s, value), false)
	return true
}

// isHandoff reports whether s is in the goroutine that acquires for the function, and a channel is the one between them.
func (m *Machine) isHandoff(s *state.State, channel *term.Term) bool {
	f := s.Top()
	return f.Body.Fn == m.Goal.Handoff && m.Heap.Load(s, f.Bindings[m.IR.Handoff(f.Body.Fn)]) == channel
}

// slotOf returns the address at which such a channel holds the value that was sent.
func (m *Machine) slotOf(channel *term.Term) *term.Term {
	return term.AddressOf(channel, term.ElementStep, m.Terms.Constant(0))
}

// takeSent takes the value that holds the handle out of a channel. It returns nil if there is none.
func (m *Machine) takeSent(s *state.State, ch ssa.Value) *term.Term {
	if m.Goal.Handoff == nil {
		return nil
	}
	slot := m.slotOf(m.value(s, ch))
	sent := m.Heap.Load(s, slot)
	if !s.Reaches(sent) {
		return nil
	}
	m.Heap.Write(s, slot, m.Terms.Constant(0))
	return sent
}

func (m *Machine) receive(s *state.State, instr ssa.Instruction, ch ssa.Value) {
	m.Heap.Havoc(s, nil, nil)
	m.Heap.HavocRetested(s, instr)
	if getter, ok := ch.(*ssa.Call); ok && getter.Call.IsInvoke() {
		if source := m.peek(s, getter.Call.Value); source != nil {
			s.Constrain(term.Signalled(source), summary.True)
			if source.Unbox() == s.Ob.Companion && s.Ob.Count > 0 {
				m.Client.ReleaseAll(s, &state.Call{Instr: instr}, s.Ob.Handle, assumption.HoldsNothing) // it has ended by itself
			}
		}
	}
	if len(m.Model.Receive.Ops) > 0 && m.IR.IsSemaphore(ch) {
		c, op := m.channelCall(s, instr, m.Model.Receive, ch), &m.Model.Receive.Ops[0]
		m.Effects.ReleaseValue(s, c, c.Args[0], summary.PairKey(op.Pair), op, 0)
	}
}

// selectCase forks a path for each case of a select statement.
func (m *Machine) selectCase(s *state.State, instr *ssa.Select) {
	first := 0
	if !instr.Blocking {
		first = -1
	}
	for i := first; i < len(instr.States); i++ {
		next := s.Clone()
		parts := []*term.Term{m.Terms.Constant(int64(i))}
		for j := 1; j < instr.Type().(*types.Tuple).Len(); j++ {
			parts = append(parts, m.Terms.Symbol(next.Top().Body.Info(instr).ID+uint64(j)))
		}
		next.Top().Set(instr, m.Terms.Pack(parts))
		if i >= 0 {
			clause := instr.States[i]
			next.Note(verdict.Event{Kind: verdict.Selects, Instr: instr, Pos: clause.Pos})
			if clause.Send == nil {
				m.receive(next, instr, clause.Chan)
				if sent := m.takeSent(next, clause.Chan); sent != nil {
					earlier := slices.DeleteFunc(slices.Clone(instr.States[:i]), func(c *ssa.SelectState) bool { return c.Send != nil })
					parts[1], parts[2+len(earlier)] = m.Terms.Boolean(true), sent
				}
			} else if !m.send(next, instr, clause.Chan, clause.Send) {
				continue
			}
		}
		m.Work.Enqueue(next)
	}
}
