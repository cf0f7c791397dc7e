package flow

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// countedLoop returns the header of the innermost loop around instr that runs
// a given number of times, or nil. Another loop may undo its work exactly.
func (p *Package) countedLoop(instr ssa.Instruction) *ssa.BasicBlock {
	return p.loopAround(instr, func(header *ssa.BasicBlock) bool {
		test, ok := header.Instrs[len(header.Instrs)-1].(*ssa.If)
		return header.Comment == "rangeint.body" || ok && isCounterTest(test.Cond)
	})
}

// loopAround returns the header of the innermost wanted loop around instr, or nil.
func (p *Package) loopAround(instr ssa.Instruction, wanted func(header *ssa.BasicBlock) bool) *ssa.BasicBlock {
	block, body := instr.Block(), p.body(instr.Parent())
	for header := block; header != nil; header = header.Idom() {
		if loop := body.loop(header); loop != nil && (header == block || loop.has(block)) && wanted(header) {
			return header
		}
	}
	return nil
}

func anyLoop(*ssa.BasicBlock) bool { return true }

// inTwinLoops reports whether a is in a loop, and b in a counted loop apart from it.
func (p *Package) inTwinLoops(a, b ssa.Instruction) bool {
	x, y := p.loopAround(a, anyLoop), p.countedLoop(b)
	return x != nil && y != nil && x != y && a.Parent() == b.Parent() && !p.body(a.Parent()).loop(x).has(y)
}

func isCounterTest(cond ssa.Value) bool {
	switch cond := cond.(type) {
	case *ssa.BinOp:
		part, _ := cond.X.(*ssa.Extract)
		if part != nil {
			if _, isSelect := part.Tuple.(*ssa.Select); isSelect {
				return false
			}
		}
		return isInteger(cond.X.Type())
	case *ssa.Extract:
		_, ok := cond.Tuple.(*ssa.Next)
		return ok
	}
	return false
}

// shortLoopBound returns the constant that the counter which step advances is
// compared with, if the loop is short enough to follow turn by turn, and else 0.
func shortLoopBound(step *ssa.BinOp) int64 {
	const longest = 4
	counter, ok := step.X.(*ssa.Phi)
	if !ok || !slices.Contains(counter.Edges, ssa.Value(step)) || !isConstant(step.Y) || step.Y.(*ssa.Const).Int64() != 1 {
		return 0
	}
	for _, use := range slices.Concat(referrers(counter), referrers(step)) {
		test, ok := use.(*ssa.BinOp)
		if !ok || test.Op != token.LSS && test.Op != token.LEQ || !isConstant(test.Y) || test.Block() != counter.Block() && test.X != step {
			continue
		}
		if bound := test.Y.(*ssa.Const).Int64() + int64(bit(test.Op == token.LEQ)); bound <= longest {
			return bound
		}
	}
	return 0
}

// skipsElements reports whether the false edge of block would pass by a loop
// over a slice or map that is known to hold the handle, and so is not empty.
func (r *run) skipsElements(s *state, block *ssa.BasicBlock) bool {
	f := s.top()
	header := block
	switch {
	case s.ob.count <= 0:
		return false
	case block.Succs[0].Comment == "rangeint.body" && !block.Succs[0].Dominates(block):
		header = block.Succs[0]
	case !f.entering || f.body.loop(block).has(block.Succs[1]):
		return false
	}
	loop := f.body.loop(header)
	for _, b := range f.body.fn.Blocks {
		if b != header && !loop.has(b) {
			continue
		}
		for _, instr := range b.Instrs {
			if container := r.peek(s, indexed(instr)); container != nil && (s.hasHandleAsElement(container) || r.goal.isOwed() && container.identity() == s.ob.handle) {
				return true
			}
			// The element may be read in a literal, such as those that cgo makes.
			if literal, ok := instr.(*ssa.MakeClosure); ok && slices.ContainsFunc(literal.Bindings, func(v ssa.Value) bool {
				variable := r.peek(s, v)
				return variable != nil && (s.hasHandleAsElement(r.load(s, variable)) || s.holdsInElement(variable, maxDepth))
			}) {
				return true
			}
		}
	}
	return false
}

// indexed returns the container of which instr visits some element, or nil.
func indexed(instr ssa.Instruction) ssa.Value {
	switch instr := instr.(type) {
	case *ssa.IndexAddr:
		return instr.X
	case *ssa.Index:
		return instr.X
	case *ssa.Lookup:
		return instr.X
	case *ssa.Next:
		return instr.Iter
	}
	return nil
}

// peek returns the value that v would have if it were computed now, where that takes only loads.
func (r *run) peek(s *state, v ssa.Value) *term {
	if v == nil {
		return nil
	}
	if t := s.top().lookup(v); t != nil {
		return t
	}
	switch v := v.(type) {
	case *ssa.Global:
		return r.value(s, v)
	case *ssa.UnOp:
		if address := r.peek(s, v.X); address != nil && v.Op == token.MUL {
			return r.load(s, address)
		}
	case *ssa.FieldAddr:
		if pointer := r.peek(s, v.X); pointer != nil {
			return addressOf(pointer, r.pkg.fieldStep(v.X.Type(), v.Field), nil)
		}
	case *ssa.Convert:
		return r.peek(s, v.X)
	case *ssa.ChangeType:
		return r.peek(s, v.X)
	}
	return nil
}
