package interp

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
)

// step runs one instruction, and reports whether s goes straight on. If not,
// the path has ended or its continuations are queued.
func (m *Machine) step(s *state.State) bool {
	f := s.Top()
	if f.Unwinding != nil {
		return m.unwindFrame(s)
	}
	instr := f.Block.Instrs[f.Next]
	f.Next++
	s.Length++
	m.runtimePanic(s, instr)
	switch instr := instr.(type) {
	case *ssa.Jump:
		m.jump(s, f.Block.Succs[0])
	case *ssa.If:
		m.branch(s, instr)
	case *ssa.Return:
		if len(f.Defers) > 0 { // a range-over-func body deferred them, and the builder left no RunDefers
			f.Next--
			return m.runDeferred(s)
		}
		return m.leave(s, instr, m.Values(s, instr.Results))
	case *ssa.Panic:
		// The builder's own panics have no position, and no path reaches them.
		if instr.Pos().IsValid() {
			m.startUnwinding(s, instr, summary.Panics, m.Panics.Cause(instr, summary.Explicit))
		}
	case *ssa.RunDefers:
		if len(f.Defers) == 0 {
			return true
		}
		f.Next--
		return m.runDeferred(s)
	case *ssa.Defer:
		return m.deferCall(s, instr)
	case *ssa.Go:
		return m.spawn(s, m.prepare(s, instr))
	case *ssa.Call:
		if !m.Client.Calls(s) {
			return false
		}
		if s.Forked || s.Size() > s.Collected+maxGrowth {
			f.Next--
			m.Work.Merge(s)
			return false
		}
		return m.perform(s, m.prepare(s, instr))
	case *ssa.Select:
		m.selectCase(s, instr)
	case *ssa.Send:
		return m.send(s, instr, instr.Chan, instr.X)
	default:
		m.execute(s, instr)
		return true
	}
	return false
}

// execute runs an instruction that has one successor.
func (m *Machine) execute(s *state.State, instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Store:
		address := m.value(s, instr.Addr)
		m.Client.Accessed(s, instr, address)
		m.overwrite(s, instr, address, m.value(s, instr.Val))
	case *ssa.MapUpdate:
		table, key := m.value(s, instr.Map), m.value(s, instr.Key)
		m.Effects.Store(s, term.AddressOf(table, term.ElementStep, key.Unbox()), m.value(s, instr.Value))
		if ir.CanHold(instr.Key.Type(), false) {
			m.Effects.Store(s, term.AddressOf(table, term.KeyStep, key.Unbox()), key)
		}
	case ssa.Value:
		t := m.Evaluate(s, instr)
		s.Top().Set(instr, t)
	}
}

// overwrite stores, and notes it on the path if a holder was there.
func (m *Machine) overwrite(s *state.State, instr *ssa.Store, address, value *term.Term) {
	canLose := s.Ob.Count > 0 && ownsValue(m.Run) && address.Kind != term.ElemAddr
	if canLose && s.Reaches(m.Heap.Load(s, address)) && !s.Reaches(value) {
		s.Note(verdict.Event{Kind: verdict.Overwritten, Instr: instr})
	}
	m.Effects.Store(s, address, value)
	// A function in a field of another package's type is a hook that the package calls.
	field := address.Unbox()
	isForeign := field.Kind == term.FieldAddr && field.Step.Var() != nil && field.Step.Var().Pkg() != m.IR.SSA.Pkg
	if value.Kind == term.Closure && isForeign {
		m.Effects.CallLater(s, &state.Call{Instr: instr}, value)
	}
}

func (m *Machine) branch(s *state.State, instr *ssa.If) {
	cond := m.value(s, instr.Cond)
	block := s.Top().Block
	known := s.RangeOf(cond)
	if known.Has(0) && !known.IsZero() {
		cond.Tested().Assumed = 0 // from here on it is known by this test
	}
	for i, want := range []summary.Range{summary.NonZero(), summary.False} {
		open := !known.Meet(want).IsEmpty()
		if !open {
			m.Assume(s, guessesBehind(s, cond, instr.Cond))
		}
		isRefuted := !open && (cond.TestsAcquire() || m.Work.Tracked.Covers(instr.Cond))
		if isRefuted || i == 1 && m.skipsElements(s, block) {
			continue
		}
		next := s
		if i == 0 {
			next = s.Clone()
		}
		m.Exits.Require(next, cond, want, instr.Cond)
		if cond.Kind != term.Constant && !cond.TestsAcquire() {
			next.Note(verdict.Event{Kind: verdict.Branch, Instr: instr, Taken: i == 0})
		}
		m.jump(next, block.Succs[i])
	}
}

func (m *Machine) jump(s *state.State, to *ssa.BasicBlock) {
	f := s.Top()
	if !m.Client.Jumps(s, to) {
		return
	}
	edge := slices.Index(to.Preds, f.Block)
	var incoming []*term.Term
	for _, instr := range to.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		incoming = append(incoming, m.value(s, phi.Edges[edge]))
	}
	// A register of this block holds the previous iteration's value.
	f.Registers = slices.DeleteFunc(f.Registers, func(reg state.Register) bool {
		return !reg.Info.Always && !reg.Info.LiveIn.Has(to)
	})
	for i, t := range incoming {
		f.Set(to.Instrs[i].(*ssa.Phi), t)
	}
	f.Entering = f.Body.Loop(to) != nil && !to.Dominates(f.Block)
	f.Block, f.Next = to, len(incoming)
	isForkedInDoubt, isRoughWithDefers := s.Forked && len(s.Doubts) > 0, m.Goal.Rough && len(f.Defers) > 0
	if len(to.Preds) > 1 || isForkedInDoubt || isRoughWithDefers {
		m.Work.Merge(s)
		return
	}
	s.Forked = false
	m.Work.Enqueue(s)
}

// leave returns from the top frame.
func (m *Machine) leave(s *state.State, at ssa.Instruction, results []*term.Term) bool {
	if len(s.Frames) == 1 {
		m.Client.Returning(s, results)
		// A test or status that is returned is decided here, so that the guard says what it means.
		n := len(results)
		endsInStatus := n > 0 && (results[n-1].IsTest() || results[n-1].Correlation != nil)
		if endsInStatus && m.Work.Tracked.Seeded && s.Admits(results[n-1], summary.NonZero()) {
			other := s.Clone()
			if other.Constrain(results[n-1], summary.False) {
				m.Client.Finish(other, at, summary.Returns, results)
			}
			other.Discard()
			s.Constrain(results[n-1], summary.NonZero())
		}
		m.Client.Finish(s, at, summary.Returns, results)
		return false
	}
	done := *s.Top()
	s.Frames = s.Frames[:len(s.Frames)-1]
	switch done.Role {
	case state.LoopBody:
		if s.RangeOf(results[0]).Has(1) {
			s.Top().Next--
		}
	case state.Called:
		s.Top().Set(done.Caller.(ssa.Value), m.Terms.Pack(results))
	}
	if !m.Client.Left(s, at, &done, results) {
		return false
	}
	if done.Role == state.Goroutine {
		m.Heap.HavocAssigned(s, done.Body.Fn, done.Bindings)
	}
	if len(done.Body.Fn.Blocks) == 1 && done.Role != state.LoopBody {
		return true
	}
	if done.Role == state.Called {
		// The caller is about to test the results: merging now would lose them.
		s.Forked = true
		m.Work.Enqueue(s)
	} else {
		m.Work.Merge(s)
	}
	return false
}

// guessesBehind returns the guesses by which a condition, the value of v, is known.
func guessesBehind(s *state.State, cond *term.Term, v ssa.Value) assumption.Set {
	guesses := cond.Tested().Assumed
	if s.Unresolved && ir.TestsSharedMemory(v) {
		guesses |= assumption.NoHiddenWrite
	}
	return guesses
}
