package ir

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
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
		loop := body.Loop(header)
		isAround := loop != nil && (header == block || loop.Has(block))
		if isAround && wanted(header) {
			return header
		}
	}
	return nil
}

// AnyLoop is the filter for [Program.LoopAround] that wants every loop.
func AnyLoop(*ssa.BasicBlock) bool { return true }

// InTwinLoops reports whether a is in a loop, and b in a counted loop apart from it, which may run as often:
//
//	for i := range n { locks[i].Lock() }
//	for i := range n { locks[i].Unlock() }
func (p *Program) InTwinLoops(a, b ssa.Instruction) bool {
	first, second := p.LoopAround(a, AnyLoop), p.CountedLoop(b)
	if first == nil || second == nil || a.Parent() != b.Parent() {
		return false
	}
	return first != second && !p.Body(a.Parent()).Loop(first).Has(second)
}

// isCounterTest reports whether cond compares integers, or asks a range loop for its next element.
// The builder picks a select's case by comparing integers too, which counts nothing.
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

// ShortLoopBound returns the value at which the counter that step advances leaves
// its loop, if the loop is short enough to follow turn by turn, and else 0.
func ShortLoopBound(step *ssa.BinOp) int64 {
	const longest = 4
	counter, ok := step.X.(*ssa.Phi)
	if !ok || !slices.Contains(counter.Edges, ssa.Value(step)) {
		return 0
	}
	if by, ok := step.Y.(*ssa.Const); !ok || by.Int64() != 1 {
		return 0
	}
	for _, use := range slices.Concat(Referrers(counter), Referrers(step)) {
		test, ok := use.(*ssa.BinOp)
		if !ok || !isUpperBound(test) {
			continue
		}
		// The loop's own test is in its header, or in "for range n" follows the step.
		if test.Block() != counter.Block() && test.X != step {
			continue
		}
		bound := test.Y.(*ssa.Const).Int64()
		if test.Op == token.LEQ {
			bound++
		}
		if bound <= longest {
			return bound
		}
	}
	return 0
}

// isUpperBound reports whether test is "x < c" or "x <= c", for a constant c.
func isUpperBound(test *ssa.BinOp) bool {
	return (test.Op == token.LSS || test.Op == token.LEQ) && IsConstant(test.Y)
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

// InEndlessLoop reports whether instr is in a loop that no count or container bounds: one with no condition, or over a channel.
func InEndlessLoop(instr ssa.Instruction) bool {
	isEndless := false
	ast.Inspect(instr.Parent().Syntax(), func(n ast.Node) bool {
		if n == nil || instr.Pos() < n.Pos() || instr.Pos() >= n.End() {
			return false
		}
		if loop, ok := n.(*ast.ForStmt); ok && loop.Cond == nil && loop.Post == nil {
			isEndless = true
		}
		return true
	})
	for b := instr.Block(); b != nil && !isEndless; b = b.Idom() {
		isEndless = isChannelLoopBody(b)
	}
	return isEndless
}
