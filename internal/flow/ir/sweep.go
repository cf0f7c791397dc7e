package ir

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A Sweep is a loop that has one turn for each element of a slice, array or map, unless it is left early:
//
//	for _, f := range files { ... }
//	for i := 0; i < len(files); i++ { ... }
type Sweep struct {
	Header *ssa.BasicBlock
	// EndsEarly says that it can be left other than by running out of elements.
	EndsEarly bool

	blocks    BlockSet  // less the header
	index     ssa.Value // the index, or for a map the Next
	container ssa.Value // for an array its length, and for a map nil
}

// SweepAround returns the innermost loop around instr if that is a sweep, and otherwise nil.
func (p *Program) SweepAround(instr ssa.Instruction) *Sweep {
	header := p.LoopAround(instr, AnyLoop)
	if header == nil {
		return nil
	}
	test, ok := header.Instrs[len(header.Instrs)-1].(*ssa.If)
	if !ok {
		return nil
	}
	sweep := &Sweep{Header: header, blocks: p.Body(header.Parent()).Loop(header)}
	if sweep.index, sweep.container = counted(test.Cond); sweep.index == nil {
		return nil
	}
	sweep.EndsEarly = len(sweep.earlyExits()) > 0
	return sweep
}

// counted returns the index and the container of a loop whose condition is true for each element in turn, or nil.
func counted(cond ssa.Value) (index, container ssa.Value) {
	if more, ok := cond.(*ssa.Extract); ok {
		if next, ok := more.Tuple.(*ssa.Next); ok {
			return next, nil
		}
	}
	test, ok := cond.(*ssa.BinOp)
	if !ok || test.Op != token.LSS || !countsFromZero(test.X) {
		return nil, nil
	}
	if length, ok := test.Y.(*ssa.Call); ok && IsBuiltin(&length.Call, "len") {
		return test.X, length.Call.Args[0]
	}
	if IsConstant(test.Y) && isIndexingHeader(test.Block()) {
		return test.X, test.Y
	}
	return nil, nil
}

// countsFromZero reports whether v is 0 in the first turn of a loop, and one more in each next.
// The builder starts the counter of a range loop at -1, and adds to it first.
func countsFromZero(v ssa.Value) bool {
	start := int64(0)
	if before := incremented(v); before != nil {
		v, start = before, -1
	}
	counter, ok := v.(*ssa.Phi)
	return ok && !slices.ContainsFunc(counter.Edges, func(edge ssa.Value) bool {
		return !isInt(edge, start) && incremented(edge) != counter
	})
}

// incremented returns x if v is x+1, and otherwise nil.
func incremented(v ssa.Value) ssa.Value {
	if sum, ok := v.(*ssa.BinOp); ok && sum.Op == token.ADD && isInt(sum.Y, 1) {
		return sum.X
	}
	return nil
}

func isInt(v ssa.Value, n int64) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.Value != nil && c.Int64() == n
}

// Has reports whether a block is part of the loop.
func (s *Sweep) Has(b *ssa.BasicBlock) bool { return b == s.Header || s.blocks.Has(b) }

// earlyExits returns the blocks to which the body can leave the loop.
func (s *Sweep) earlyExits() []*ssa.BasicBlock {
	var exits []*ssa.BasicBlock
	for _, b := range s.Header.Parent().Blocks {
		if s.blocks.Has(b) {
			exits = append(exits, slices.DeleteFunc(slices.Clone(b.Succs), s.Has)...)
		}
	}
	return exits
}

// ReturnsEarly reports whether the body of the loop has a return, in a function that defers nothing which could make up for it.
func (s *Sweep) ReturnsEarly() bool {
	return s.Header.Parent().Recover == nil && slices.ContainsFunc(s.earlyExits(), func(b *ssa.BasicBlock) bool {
		_, returns := b.Instrs[len(b.Instrs)-1].(*ssa.Return)
		return returns && len(b.Preds) == 1
	})
}

// Reads reports whether instr gets the element of the present turn, or a part of it.
func (s *Sweep) Reads(instr ssa.Instruction) bool {
	v, _ := instr.(ssa.Value)
	if load, ok := v.(*ssa.UnOp); ok {
		v = baseOf(load.X)
	}
	switch element := v.(type) {
	case *ssa.IndexAddr:
		return element.Index == s.index && s.covers(element.X)
	case *ssa.Index:
		return element.Index == s.index && s.covers(element.X)
	}
	return v == s.index
}

// covers reports whether the loop has a turn for each index of a container.
func (s *Sweep) covers(container ssa.Value) bool {
	if length, ok := s.container.(*ssa.Const); ok {
		array, isArray := Pointee(container.Type()).Underlying().(*types.Array)
		return isArray && array.Len() == length.Int64()
	}
	return isSamePath(container, s.container)
}

// isSamePath reports whether a and b are one value, or are read by the same steps from one.
func isSamePath(a, b ssa.Value) bool {
	switch x := a.(type) {
	case *ssa.UnOp:
		y, ok := b.(*ssa.UnOp)
		return ok && isSamePath(x.X, y.X)
	case *ssa.FieldAddr:
		y, ok := b.(*ssa.FieldAddr)
		return ok && x.Field == y.Field && isSamePath(x.X, y.X)
	}
	return a == b
}

// RunsInEachTurn reports whether no turn goes on to the next without running instr.
func (s *Sweep) RunsInEachTurn(instr ssa.Instruction) bool {
	return !slices.ContainsFunc(s.Header.Preds, func(b *ssa.BasicBlock) bool {
		return s.Has(b) && !instr.Block().Dominates(b)
	})
}

// RunsInEachCall reports whether the function cannot return without running the loop.
func (s *Sweep) RunsInEachCall() bool {
	return !slices.ContainsFunc(Returns(s.Header.Parent()), func(ret *ssa.Return) bool {
		return ret.Block() != s.Header.Parent().Recover && !s.Header.Dominates(ret.Block())
	})
}
