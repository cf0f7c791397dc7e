package ir

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/hash"
)

// A Body holds what is computed once about a function's code: liveness and loops.
type Body struct {
	Fn        *ssa.Function
	ID        uint64 // a hash of its name
	values    map[ssa.Value]*ValueInfo
	positions map[ssa.Instruction]int
	loops     map[*ssa.BasicBlock]BlockSet
}

// A ValueInfo says where a value can still be read, so that a state need not keep it elsewhere.
type ValueInfo struct {
	Value  ssa.Value
	ID     uint64   // differs among the values of a body; it depends on the order in which they are asked for
	Used   bool     // some instruction refers to it
	Always bool     // the Recover block reads it
	LiveIn BlockSet // nil if it does not outlive its block
}

// Body returns the body of fn: the same one each time, until [Program.DropBody].
func (p *Program) Body(fn *ssa.Function) *Body {
	b := p.bodies[fn]
	if b == nil {
		b = &Body{Fn: fn, ID: hash.String(fn.String()), values: map[ssa.Value]*ValueInfo{}}
		p.bodies[fn] = b
	}
	return b
}

// Info returns the liveness of a value of the function. A phi reads its operand at the end of the block that it comes from.
func (b *Body) Info(v ssa.Value) *ValueInfo {
	if info := b.values[v]; info != nil {
		return info
	}
	info := &ValueInfo{Value: v, ID: hash.Mix(b.ID, uint64(len(b.values)))}
	b.values[v] = info
	var home *ssa.BasicBlock
	if instr, ok := v.(ssa.Instruction); ok {
		home = instr.Block()
	}
	usedIn := func(block *ssa.BasicBlock) {
		if block == home {
			return
		}
		if info.LiveIn == nil {
			info.LiveIn = NewBlockSet(b.Fn)
		}
		info.LiveIn.AddBackward(block, home)
	}
	for _, use := range Referrers(v) {
		info.Used = true
		info.Always = info.Always || use.Block() == b.Fn.Recover && home != b.Fn.Recover
		phi, ok := use.(*ssa.Phi)
		if !ok {
			usedIn(use.Block())
			continue
		}
		for i, edge := range phi.Edges {
			if edge == v {
				usedIn(phi.Block().Preds[i])
			}
		}
	}
	return info
}

// LiveAt reports whether the value can be read at or after instruction next of block.
func (b *Body) LiveAt(info *ValueInfo, block *ssa.BasicBlock, next int) bool {
	if info.Always {
		return true
	}
	if next <= len(block.Instrs) && info.LiveIn.Has(block) && (next == 0 || isPhi(block.Instrs[next-1])) {
		return true // paths meet at the start of a block
	}
	for _, succ := range block.Succs {
		if info.LiveIn.Has(succ) {
			return true
		}
	}
	for _, use := range Referrers(info.Value) {
		if phi, ok := use.(*ssa.Phi); ok {
			for i, edge := range phi.Edges {
				if edge == info.Value && phi.Block().Preds[i] == block {
					return true
				}
			}
		} else if use.Block() == block && b.Position(use) >= next {
			return true
		}
	}
	return false
}

// Position returns the index of instr in its block.
func (b *Body) Position(instr ssa.Instruction) int {
	n, ok := b.positions[instr]
	if ok {
		return n
	}
	if b.positions == nil {
		b.positions = map[ssa.Instruction]int{}
	}
	for i, other := range instr.Block().Instrs {
		b.positions[other] = i
	}
	return b.positions[instr]
}

// Loop returns the blocks of the loop that header heads, less the header, or nil.
func (b *Body) Loop(header *ssa.BasicBlock) BlockSet {
	if len(header.Preds) < 2 {
		return nil
	}
	blocks, ok := b.loops[header]
	if ok {
		return blocks
	}
	for _, pred := range header.Preds {
		if header.Dominates(pred) {
			if blocks == nil {
				blocks = NewBlockSet(b.Fn)
			}
			blocks.AddBackward(pred, header)
		}
	}
	if b.loops == nil {
		b.loops = map[*ssa.BasicBlock]BlockSet{}
	}
	b.loops[header] = blocks
	return blocks
}

// Precedes reports whether every path to b goes through a first. They must be in one function.
func (p *Program) Precedes(a, b ssa.Instruction) bool {
	if body := p.Body(a.Parent()); a.Block() == b.Block() {
		return body.Position(a) < body.Position(b)
	}
	return a.Block().Dominates(b.Block())
}

func isPhi(instr ssa.Instruction) bool {
	_, is := instr.(*ssa.Phi)
	return is
}
