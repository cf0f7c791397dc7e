package scan

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// maxTaken bounds the locks that a summary lists as taken. A caller that holds one of the rest is not reported.
const maxTaken = 6

// noteLocks notes the exclusive locks that a call takes, if a caller can name them and has no say in whether the call is made.
func (sc *Scanner) noteLocks(s *state.State, c *state.Call) {
	if len(sc.Taken) >= maxTaken || len(s.Frames) > 1 || len(s.Doubts) > 0 {
		return
	}
	for _, lock := range sc.Effects.LocksTaken(s, c) {
		place, ok := lock.ToPlace()
		if !ok || place.Has(summary.Element) || place.Depth() > summary.MaxDepth || slices.ContainsFunc(sc.Taken, place.Equal) {
			continue
		}
		if use := sc.byPlace[place.String()]; (use == nil || len(use.Releases) == 0) && isRoutine(c.Instr) {
			sc.Taken = append(sc.Taken, place)
		}
	}
}

// isRoutine reports whether a function comes to instr unless something fails.
func isRoutine(instr ssa.Instruction) bool {
	return !slices.ContainsFunc(ir.Deciding(instr.Block()), func(cond ssa.Value) bool { return ir.CallOf(ir.TestedError(cond)) == nil })
}
