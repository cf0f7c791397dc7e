package follow

import (
	"cmp"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
)

// noteJump records the block that s leaves, if the jump ends an iteration of a loop around the acquire.
func (f *Follower) noteJump(s *state.State, to *ssa.BasicBlock) {
	from := s.Top().Block
	if !f.Goal.Apart || s.Ob.Count == 0 || s.Route.Lap != nil || from.Parent() != s.Ob.At.Parent() {
		return
	}
	if f.IR.EndsIteration(from, to, s.Ob.At.Block()) {
		s.Route.Lap = from
	}
}

// noteReturn records that s has left a literal that is run in place, if the handle is lost there.
func (f *Follower) noteReturn(s *state.State, at ssa.Instruction) {
	ret, ok := at.(*ssa.Return)
	if !f.Goal.Apart || !ok || s.Ob.Count == 0 || s.Route.Left != nil || ret.Parent() != s.Ob.At.Parent() {
		return
	}
	switch {
	case ir.IsLoopBody(ret.Parent()) && !ret.Pos().IsValid():
		s.Route.Lap = cmp.Or(s.Route.Lap, ret.Block())
	case f.site.Keyed || !f.isHeldAnywhere(s):
		s.Route.Left = ret
	}
}
