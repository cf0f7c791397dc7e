package ir

import "golang.org/x/tools/go/ssa"

// A BlockSet has a bit for each block of one function. The nil set is empty, and cannot be added to.
type BlockSet []uint64

// NewBlockSet returns an empty set with room for the blocks of fn.
func NewBlockSet(fn *ssa.Function) BlockSet { return make(BlockSet, len(fn.Blocks)/64+1) }

// Has reports whether b, which must be of the set's function, is in s.
func (s BlockSet) Has(b *ssa.BasicBlock) bool {
	return s != nil && s[b.Index/64]&(1<<(b.Index%64)) != 0
}

// AddBackward adds from and the blocks that lead to it, short of stop, which may be nil.
// It does not look behind a block that is in s already.
func (s BlockSet) AddBackward(from, stop *ssa.BasicBlock) {
	for todo := []*ssa.BasicBlock{from}; len(todo) > 0; {
		b := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if b != stop && !s.Has(b) {
			s[b.Index/64] |= 1 << (b.Index % 64)
			todo = append(todo, b.Preds...)
		}
	}
}
