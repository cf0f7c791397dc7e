package interp

import (
	"go/types"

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
	m.Delegate(s)
	m.Effects.Escape(s, m.value(s, value), false)
	return true
}

func (m *Machine) receive(s *state.State, instr ssa.Instruction, ch ssa.Value) {
	m.Heap.Havoc(s, nil, nil)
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
			parts = append(parts, term.NewSymbol(next.Top().Body.Info(instr).ID+uint64(j)))
		}
		next.Top().Set(instr, term.Pack(parts))
		if i >= 0 {
			clause := instr.States[i]
			next.Note(verdict.Event{Kind: verdict.Selects, Instr: instr, Pos: clause.Pos})
			if clause.Send == nil {
				m.receive(next, instr, clause.Chan)
			} else if !m.send(next, instr, clause.Chan, clause.Send) {
				continue
			}
		}
		m.Work.Enqueue(next)
	}
}
