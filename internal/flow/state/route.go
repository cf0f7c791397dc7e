package state

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
)

// A Route is the part of a path that its last instruction does not tell.
//
// A verdict needs one path, so a run merges the paths that lose a handle at different places.
// A filter needs all those places, to tell an old leak from a new one. They are found by
// one more run for each leak that is reported, in which [Goal.Apart] is set.
type Route struct {
	Lap  *ssa.BasicBlock // from which it went on to the next iteration of a loop around the acquire
	Left *ssa.Return     // by which it left the function literal that lost the handle
}

// RouteKey keeps apart the states and outcomes that lose the handle at different places. It is 0 unless the goal asks for that.
func (r *Run) RouteKey(s *State) uint64 {
	if !r.Goal.Apart || s.Ob.Count == 0 {
		return 0
	}
	if s.Panicked != nil {
		return ir.PlaceKey(s.Panicked.At)
	}
	var key uint64
	if lap := s.Route.Lap; lap != nil {
		key = ir.PlaceKey(lap.Instrs[len(lap.Instrs)-1])
	}
	if s.Route.Left != nil {
		key = hash.Mix(key, ir.PlaceKey(s.Route.Left))
	}
	return key
}
