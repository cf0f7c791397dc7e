package ir

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/hash"
)

// CountedLoop returns the header of the innermost loop around instr that runs
// a given number of times, or nil. Another loop may undo its work exactly.
func (p *Program) CountedLoop(instr ssa.Instruction) *ssa.BasicBlock {
	return p.LoopAround(instr, func(header *ssa.BasicBlock) bool {
		test, ok := header.Instrs[len(header.Instrs)-1].(*ssa.If)
		return IsCountingBody(header) || ok && isCounterTest(test.Cond)
	})
}

// LoopAround returns the header of the innermost wanted loop around instr, or nil.
func (p *Program) LoopAround(instr ssa.Instruction, wanted func(header *ssa.BasicBlock) bool) *ssa.BasicBlock {
	block, body := instr.Block(), p.Body(instr.Parent())
	for header := block; header != nil; header = header.Idom() {
		if loop := body.Loop(header); loop != nil && (header == block || loop.Has(block)) && wanted(header) {
			return header
		}
	}
	return nil
}

func AnyLoop(*ssa.BasicBlock) bool { return true }

// InTwinLoops reports whether a is in a loop, and b in a counted loop apart from it.
func (p *Program) InTwinLoops(a, b ssa.Instruction) bool {
	x, y := p.LoopAround(a, AnyLoop), p.CountedLoop(b)
	return x != nil && y != nil && x != y && a.Parent() == b.Parent() && !p.Body(a.Parent()).Loop(x).Has(y)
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
		return IsInteger(cond.X.Type())
	case *ssa.Extract:
		_, ok := cond.Tuple.(*ssa.Next)
		return ok
	}
	return false
}

// ShortLoopBound returns the constant that the counter which step advances is
// compared with, if the loop is short enough to follow turn by turn, and else 0.
func ShortLoopBound(step *ssa.BinOp) int64 {
	const longest = 4
	counter, ok := step.X.(*ssa.Phi)
	if !ok || !slices.Contains(counter.Edges, ssa.Value(step)) || !IsConstant(step.Y) || step.Y.(*ssa.Const).Int64() != 1 {
		return 0
	}
	for _, use := range slices.Concat(Referrers(counter), Referrers(step)) {
		test, ok := use.(*ssa.BinOp)
		if !ok || test.Op != token.LSS && test.Op != token.LEQ || !IsConstant(test.Y) || test.Block() != counter.Block() && test.X != step {
			continue
		}
		if bound := test.Y.(*ssa.Const).Int64() + int64(hash.Bit(test.Op == token.LEQ)); bound <= longest {
			return bound
		}
	}
	return 0
}

// Indexed returns the container of which instr visits some element, or nil.
func Indexed(instr ssa.Instruction) ssa.Value {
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

// EndsIteration reports whether an edge leads to where "continue" does, in a loop around a block.
func (p *Program) EndsIteration(from, to, inside *ssa.BasicBlock) bool {
	header := to
	switch {
	case isYieldContinue(to):
		return true // the function is the body of a range-over-func loop
	case isLoopStep(to):
		header = p.LoopAround(to.Instrs[0], AnyLoop)
	case !to.Dominates(from):
		return false
	}
	if header == nil {
		return false
	}
	loop := p.Body(to.Parent()).Loop(header)
	return header == inside || loop != nil && loop.Has(inside)
}
