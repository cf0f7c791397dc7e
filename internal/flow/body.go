package flow

import "golang.org/x/tools/go/ssa"

// A body holds what is computed once about a function's code: liveness and loops.
type body struct {
	fn        *ssa.Function
	id        uint64
	values    map[ssa.Value]*valueInfo
	positions map[ssa.Instruction]int
	loops     map[*ssa.BasicBlock]blockSet
	size      int // instructions
}

type valueInfo struct {
	value  ssa.Value
	id     uint64
	used   bool
	always bool     // the Recover block reads it
	liveIn blockSet // nil if it does not outlive its block
}

type blockSet []uint64

func newBlockSet(fn *ssa.Function) blockSet { return make(blockSet, len(fn.Blocks)/64+1) }

func (s blockSet) has(b *ssa.BasicBlock) bool {
	return s != nil && s[b.Index/64]&(1<<(b.Index%64)) != 0
}

// addBackward adds from and the blocks that lead to it, short of stop.
func (s blockSet) addBackward(from, stop *ssa.BasicBlock) {
	for todo := []*ssa.BasicBlock{from}; len(todo) > 0; {
		b := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if b != stop && !s.has(b) {
			s[b.Index/64] |= 1 << (b.Index % 64)
			todo = append(todo, b.Preds...)
		}
	}
}

func (p *Package) body(fn *ssa.Function) *body {
	b := p.bodies[fn]
	if b == nil {
		b = &body{fn: fn, id: hashString(fn.Name()) + uint64(fn.Pos()), values: map[ssa.Value]*valueInfo{}}
		for _, block := range fn.Blocks {
			b.size += len(block.Instrs)
		}
		p.bodies[fn] = b
	}
	return b
}

func (b *body) info(v ssa.Value) *valueInfo {
	if info := b.values[v]; info != nil {
		return info
	}
	info := &valueInfo{value: v, id: mix(b.id, uint64(len(b.values)))}
	b.values[v] = info
	var home *ssa.BasicBlock
	if instr, ok := v.(ssa.Instruction); ok {
		home = instr.Block()
	}
	usedIn := func(block *ssa.BasicBlock) {
		if block == home {
			return
		}
		if info.liveIn == nil {
			info.liveIn = newBlockSet(b.fn)
		}
		info.liveIn.addBackward(block, home)
	}
	for _, use := range referrers(v) {
		info.used = true
		info.always = info.always || use.Block() == b.fn.Recover && home != b.fn.Recover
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

func referrers(v ssa.Value) []ssa.Instruction {
	if uses := v.Referrers(); uses != nil {
		return *uses
	}
	return nil
}

// liveAt reports whether the value can be read at or after instruction next of block.
func (b *body) liveAt(info *valueInfo, block *ssa.BasicBlock, next int) bool {
	if info.always {
		return true
	}
	for _, succ := range block.Succs {
		if info.liveIn.has(succ) {
			return true
		}
	}
	for _, use := range referrers(info.value) {
		if phi, ok := use.(*ssa.Phi); ok {
			for i, edge := range phi.Edges {
				if edge == info.value && phi.Block().Preds[i] == block {
					return true
				}
			}
		} else if use.Block() == block && b.position(use) >= next {
			return true
		}
	}
	return false
}

func (b *body) position(instr ssa.Instruction) int {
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

// loop returns the blocks of the loop that header heads, less the header, or nil.
func (b *body) loop(header *ssa.BasicBlock) blockSet {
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
				blocks = newBlockSet(b.fn)
			}
			blocks.addBackward(pred, header)
		}
	}
	if b.loops == nil {
		b.loops = map[*ssa.BasicBlock]blockSet{}
	}
	b.loops[header] = blocks
	return blocks
}
