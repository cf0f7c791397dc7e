package state

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/term"
)

// A Pool makes states, and uses the memory of those that are done with for the next. Most copies of a state are
// merged away after a few steps, and would otherwise be the largest part of all garbage. The zero Pool is empty.
type Pool struct{ spare []*State }

// maxSpare bounds the states that a pool keeps, so that one crowded run does not hold its memory for the whole package.
const maxSpare = 1024

// Start returns the first state of a run.
func (p *Pool) Start(terms *term.Table, frames ...Frame) *State {
	return (&State{Frames: frames, searches: new(uint32), terms: terms, pool: p}).Clone()
}

// Clone returns a state that can go on from the same point by another path.
func (s *State) Clone() *State {
	var c *State
	if n := len(s.pool.spare); n > 0 {
		c, s.pool.spare = s.pool.spare[n-1], s.pool.spare[:n-1]
	} else {
		c = new(State)
	}
	frames, memory, constraints, balances := c.Frames[:0], c.Memory[:0], c.Constraints[:0], c.Balances[:0]
	*c = *s
	c.Frames = slices.Grow(frames, len(s.Frames))[:len(s.Frames)]
	for i := range c.Frames {
		f := &c.Frames[i]
		registers := f.Registers[:0]
		*f = s.Frames[i]
		f.Registers, f.Defers = append(registers, f.Registers...), slices.Clip(f.Defers)
	}
	c.Memory, c.Constraints, c.Balances = append(memory, s.Memory...), append(constraints, s.Constraints...), append(balances, s.Balances...)
	c.Shared, c.Volatile, c.Doubts = slices.Clip(s.Shared), slices.Clip(s.Volatile), slices.Clip(s.Doubts)
	c.Queued = false
	return c
}

// Discard gives the memory of s to a later clone. Nothing may refer to s or its frames afterwards.
func (s *State) Discard() {
	if len(s.pool.spare) < maxSpare {
		s.pool.spare = append(s.pool.spare, s)
	}
}
