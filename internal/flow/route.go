package flow

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/report/finding"
)

// A verdict needs one path, so a run merges the paths that lose a handle at
// different places. A filter needs all those places, to tell an old leak from a
// new one. This file finds them with one more run for each leak that is reported.

// A route is the part of a path that its last instruction does not tell.
type route struct {
	lap  *ssa.BasicBlock // from which it went on to the next iteration of a loop around the acquire
	left *ssa.Return     // by which it left the function literal that lost the handle
}

func isLeak(r Report) bool { return r.Check == finding.Leak || r.Check == finding.PanicLeak }

// listExits gives each leak that j reports all its exits. The second run has a
// budget of its own, so that no verdict depends on it. Past that, leaks have none.
func (p *Package) listExits(j *judgement) {
	if !p.listsExits || !slices.ContainsFunc(j.verdict.Reports, isLeak) {
		return
	}
	apart := p.judge(question{fn: j.fn, site: j.site, apart: true})
	if apart.over {
		return // a part of the list would change with any edit
	}
	for i := range j.verdict.Reports {
		r := &j.verdict.Reports[i]
		for _, exit := range apart.verdict.Reports {
			if isLeak(*r) && isLeak(exit) && exit.At == r.At {
				r.Exits = append(r.Exits, exit)
			}
		}
	}
}

// routeKey keeps apart the states and outcomes that lose the handle at different places.
func (r *run) routeKey(s *state) uint64 {
	if !r.goal.apart || s.ob.count == 0 {
		return 0
	}
	if s.panicked != nil {
		return placeKey(s.panicked.at)
	}
	var key uint64
	if lap := s.route.lap; lap != nil {
		key = placeKey(lap.Instrs[len(lap.Instrs)-1])
	}
	if s.route.left != nil {
		key = mix(key, placeKey(s.route.left))
	}
	return key
}

// placeKey identifies an instruction, which need not have a position.
func placeKey(instr ssa.Instruction) uint64 {
	return mix(mix(uint64(instr.Parent().Pos()), uint64(instr.Block().Index)), uint64(instr.Pos()))
}

// noteJump records the block that s leaves, if the jump ends an iteration of a loop around the acquire.
func (f *Follower) noteJump(s *state, to *ssa.BasicBlock) {
	from := s.top().block
	if !f.goal.apart || s.ob.count == 0 || s.route.lap != nil || from.Parent() != s.ob.at.Parent() {
		return
	}
	if f.pkg.endsIteration(from, to, s.ob.at.Block()) {
		s.route.lap = from
	}
}

// endsIteration reports whether an edge leads to where "continue" does, in a loop around a block.
func (p *Package) endsIteration(from, to, inside *ssa.BasicBlock) bool {
	header := to
	switch {
	case to.Comment == "yield-continue":
		return true // the function is the body of a range-over-func loop
	case to.Comment == "for.post", to.Comment == "rangeint.loop":
		header = p.loopAround(to.Instrs[0], anyLoop)
	case !to.Dominates(from):
		return false
	}
	if header == nil {
		return false
	}
	loop := p.body(to.Parent()).loop(header)
	return header == inside || loop != nil && loop.has(inside)
}

// noteReturn records that s has left a literal that is run in place, if the handle is lost there.
func (f *Follower) noteReturn(s *state, at ssa.Instruction) {
	ret, ok := at.(*ssa.Return)
	if !f.goal.apart || !ok || s.ob.count == 0 || s.route.left != nil || ret.Parent() != s.ob.at.Parent() {
		return
	}
	switch {
	case isLoopBody(ret.Parent()) && !ret.Pos().IsValid():
		s.route.lap = cmp.Or(s.route.lap, ret.Block())
	case f.site.keyed || !f.isHeldAnywhere(s):
		s.route.left = ret
	}
}
