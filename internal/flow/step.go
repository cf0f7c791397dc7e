package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// step runs one instruction, and reports whether s goes straight on. If not,
// the path has ended or its continuations are queued.
func (r *run) step(s *state) bool {
	f := s.top()
	if f.unwinding != nil {
		return r.unwindFrame(s)
	}
	instr := f.block.Instrs[f.next]
	f.next++
	s.length++
	r.runtimePanic(s, instr)
	switch instr := instr.(type) {
	case *ssa.Jump:
		r.jump(s, f.block.Succs[0])
	case *ssa.If:
		r.branch(s, instr)
	case *ssa.Return:
		if len(f.defers) > 0 { // a range-over-func body deferred them, and the builder left no RunDefers
			f.next--
			return r.runDeferred(s)
		}
		return r.leave(s, instr, r.values(s, instr.Results))
	case *ssa.Panic:
		// The builder's own panics have no position, and no path reaches them.
		if instr.Pos().IsValid() {
			r.startUnwinding(s, instr, summary.Panics, r.cause(instr, summary.Explicit))
		}
	case *ssa.RunDefers:
		if len(f.defers) == 0 {
			return true
		}
		f.next--
		return r.runDeferred(s)
	case *ssa.Defer:
		return r.deferCall(s, instr)
	case *ssa.Go:
		return r.spawn(s, r.prepare(s, instr))
	case *ssa.Call:
		if !r.client.Calls(s) {
			return false
		}
		if s.forked || s.size() > s.collected+maxGrowth {
			f.next--
			r.merge(s)
			return false
		}
		return r.perform(s, r.prepare(s, instr))
	case *ssa.Select:
		r.selectCase(s, instr)
	case *ssa.Send:
		return r.send(s, instr, instr.Chan, instr.X)
	default:
		r.execute(s, instr)
		return true
	}
	return false
}

// execute runs an instruction that has one successor.
func (r *run) execute(s *state, instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Store:
		address := r.value(s, instr.Addr)
		r.client.Accessed(s, instr, address)
		r.overwrite(s, instr, address, r.value(s, instr.Val))
	case *ssa.MapUpdate:
		m, key := r.value(s, instr.Map), r.value(s, instr.Key)
		r.store(s, addressOf(m, elementStep, key.unbox()), r.value(s, instr.Value))
		if canHold(instr.Key.Type(), false) {
			r.store(s, addressOf(m, keyStep, key.unbox()), key)
		}
	case ssa.Value:
		t := r.evaluate(s, instr)
		s.top().set(instr, t)
	}
}

// overwrite stores, and notes it on the path if a holder was there.
func (r *run) overwrite(s *state, instr *ssa.Store, address, value *term) {
	if s.ob.count > 0 && r.goal.isOwed() && !r.goal.keyed && address.kind != elemAddr &&
		s.reaches(r.load(s, address)) && !s.reaches(value) {
		s.note(Event{Kind: Overwritten, Instr: instr})
	}
	r.store(s, address, value)
	// A function in a field of another package's type is a hook that the package calls.
	if v := address.unbox().step; value.kind == closure && address.unbox().kind == fieldAddr && v.Var() != nil && v.Var().Pkg() != r.pkg.ssa.Pkg {
		r.callLater(s, &call{instr: instr}, value)
	}
}

func (r *run) branch(s *state, instr *ssa.If) {
	cond := r.value(s, instr.Cond)
	block := s.top().block
	known := s.rangeOf(cond)
	for i, want := range []summary.Range{summary.NonZero(), isFalse} {
		open := !known.Meet(want).IsEmpty()
		if !open && (cond.isPinned() || r.tracked.covers(instr.Cond)) || i == 1 && r.skipsElements(s, block) {
			continue
		}
		next := s
		if i == 0 {
			next = s.clone()
		}
		r.require(next, cond, want, instr.Cond)
		if cond.kind != constant && !cond.isPinned() {
			next.note(Event{Kind: Branch, Instr: instr, Taken: i == 0})
		}
		r.jump(next, block.Succs[i])
	}
}

func (r *run) jump(s *state, to *ssa.BasicBlock) {
	f := s.top()
	if !r.client.Jumps(s, to) {
		return
	}
	edge := slices.Index(to.Preds, f.block)
	var incoming []*term
	for _, instr := range to.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		incoming = append(incoming, r.value(s, phi.Edges[edge]))
	}
	// A register of this block holds the previous iteration's value.
	f.registers = slices.DeleteFunc(f.registers, func(reg register) bool {
		return !reg.info.always && !reg.info.liveIn.has(to)
	})
	for i, t := range incoming {
		f.set(to.Instrs[i].(*ssa.Phi), t)
	}
	f.entering = f.body.loop(to) != nil && !to.Dominates(f.block)
	f.block, f.next = to, len(incoming)
	if len(to.Preds) > 1 || s.forked && len(s.doubts) > 0 || r.goal.rough && len(f.defers) > 0 {
		r.merge(s)
		return
	}
	s.forked = false
	r.enqueue(s)
}

// leave returns from the top frame.
func (r *run) leave(s *state, at ssa.Instruction, results []*term) bool {
	if len(s.frames) == 1 {
		r.client.Returning(s, results)
		// A test or status that is returned is decided here, so that the guard says what it means.
		if n := len(results); n > 0 && (results[n-1].isTest() || results[n-1].call != nil) && r.tracked.seeded && s.admits(results[n-1], summary.NonZero()) {
			if other := s.clone(); other.assume(results[n-1], isFalse) {
				r.client.Finish(other, at, summary.Returns, results)
			}
			s.assume(results[n-1], summary.NonZero())
		}
		r.client.Finish(s, at, summary.Returns, results)
		return false
	}
	done := *s.top()
	s.frames = s.frames[:len(s.frames)-1]
	switch done.role {
	case loopBody:
		if s.rangeOf(results[0]).Has(1) {
			s.top().next--
		}
	case called:
		s.top().set(done.caller.(ssa.Value), pack(results))
	}
	if !r.client.Left(s, at, &done, results) {
		return false
	}
	if done.role == goroutine {
		r.loosen(s, done.body.fn, done.bindings)
	}
	if len(done.body.fn.Blocks) == 1 && done.role != loopBody {
		return true
	}
	if done.role == called {
		// The caller is about to test the results: merging now would lose them.
		s.forked = true
		r.enqueue(s)
	} else {
		r.merge(s)
	}
	return false
}

func pack(results []*term) *term {
	if len(results) == 1 {
		return results[0]
	}
	return &term{kind: tuple, parts: results}
}
