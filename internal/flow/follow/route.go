package follow

import (
	"cmp"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
)

// isRouted reports whether the run lists exits, and s owes a handle that fn itself has acquired.
func (f *follower) isRouted(s *state.State, fn *ssa.Function) bool {
	return f.Goal.Apart && s.Ob.Count != 0 && fn == s.Ob.At.Parent()
}

// noteJump records the block that s leaves, if the jump ends an iteration of a loop around the acquire.
func (f *follower) noteJump(s *state.State, to *ssa.BasicBlock) {
	from := s.Top().Block
	if f.isRouted(s, from.Parent()) && s.Route.Lap == nil && f.IR.EndsIteration(from, to, s.Ob.At.Block()) {
		s.Route.Lap = from
	}
}

// noteReturn records that s has left a literal that is run in place, if the handle is lost there.
func (f *follower) noteReturn(s *state.State, at ssa.Instruction) {
	ret, ok := at.(*ssa.Return)
	if !ok || !f.isRouted(s, ret.Parent()) || s.Route.Left != nil {
		return
	}
	switch {
	case ir.IsLoopBody(ret.Parent()) && !ret.Pos().IsValid():
		s.Route.Lap = cmp.Or(s.Route.Lap, ret.Block())
	case f.site.Keyed || !f.isHeldAnywhere(s):
		s.Route.Left = ret
	}
}
