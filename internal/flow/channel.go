package flow

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/rules"
)

// channelCallee returns the pseudo-function under which rules name an operation on a semaphore.
func (p *Package) channelCallee(name string) *callee {
	param := types.NewParam(token.NoPos, nil, "ch", types.NewChan(types.SendRecv, types.NewStruct(nil, nil)))
	c := &callee{name: name, full: name, c: name, sig: types.NewSignatureType(nil, nil, nil, types.NewTuple(param), nil, false)}
	c.Match = p.rules.Lookup(rules.Callee{C: name, Sig: c.sig})
	return c
}

// isSemaphore reports whether ch is a buffered channel whose values carry nothing.
func (p *Package) isSemaphore(ch ssa.Value) bool {
	t, ok := ch.Type().Underlying().(*types.Chan)
	if !ok {
		return false
	}
	if elem, ok := t.Elem().Underlying().(*types.Struct); (!ok || elem.NumFields() > 0) && !isBool(t.Elem()) {
		return false
	}
	load, ok := ch.(*ssa.UnOp)
	if !ok {
		return isBuffered(ch)
	}
	if name, ok := locationName(load.X); ok {
		return p.buffered[name]
	}
	family := p.family(load.Parent())
	return slices.ContainsFunc(family.stores[family.variable(load.X)], isBuffered)
}

func isBuffered(v ssa.Value) bool {
	made, ok := v.(*ssa.MakeChan)
	return ok && !isZeroConstant(made.Size)
}

func (p *Package) channelSites(instr ssa.Instruction, ch ssa.Value) []*site {
	if len(p.send.Ops) == 0 || !p.isSemaphore(ch) {
		return nil
	}
	op := &p.send.Ops[0]
	return []*site{{instr: instr, callee: p.send, pair: op.Pair, op: op, channel: ch, keyed: true, name: valueName(ch)}}
}

func (r *run) channelCall(s *state, instr ssa.Instruction, callee *callee, ch ssa.Value) *call {
	return &call{instr: instr, callee: callee, args: []*term{r.value(s, ch)}, sources: []ssa.Value{ch}}
}

// send hands a value over to whoever receives it, and reports whether s goes straight on.
func (r *run) send(s *state, instr ssa.Instruction, ch, value ssa.Value) bool {
	if r.pkg.isSemaphore(ch) {
		return r.perform(s, r.channelCall(s, instr, r.pkg.send, ch))
	}
	r.delegate(s)
	r.escape(s, r.value(s, value), false)
	return true
}

func (r *run) receive(s *state, instr ssa.Instruction, ch ssa.Value) {
	r.forget(s, nil, nil)
	if getter, ok := ch.(*ssa.Call); ok && getter.Call.IsInvoke() {
		if source := r.peek(s, getter.Call.Value); source != nil {
			s.assume(signalled(source), isTrue)
			if source.unbox() == s.ob.companion && s.ob.count > 0 {
				r.client.ReleaseAll(s, &call{instr: instr}, s.ob.handle) // it has ended by itself
			}
		}
	}
	if len(r.pkg.receive.Ops) > 0 && r.pkg.isSemaphore(ch) {
		c, op := r.channelCall(s, instr, r.pkg.receive, ch), &r.pkg.receive.Ops[0]
		r.releaseValue(s, c, c.args[0], pairKey(op.Pair), op, false)
	}
}

// selectCase forks a path for each case of a select statement.
func (r *run) selectCase(s *state, instr *ssa.Select) {
	first := 0
	if !instr.Blocking {
		first = -1
	}
	for i := first; i < len(instr.States); i++ {
		next := s.clone()
		parts := []*term{r.constant(int64(i))}
		for j := 1; j < instr.Type().(*types.Tuple).Len(); j++ {
			parts = append(parts, newSymbol(next.top().body.info(instr).id+uint64(j)))
		}
		next.top().set(instr, pack(parts))
		if i >= 0 {
			state := instr.States[i]
			next.note(Event{Kind: Selects, Instr: instr, Pos: state.Pos})
			if state.Send == nil {
				r.receive(next, instr, state.Chan)
			} else if !r.send(next, instr, state.Chan, state.Send) {
				continue
			}
		}
		r.enqueue(next)
	}
}
