package summarize

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// CutShort returns the summary of fn for when a cycle of calls has not settled what it does to its inputs: a copy
// of sum in which each parameter that may be released or kept is also unseen, and so undecided in callers.
func (z *Summarizer) CutShort(fn *ssa.Function, sum *summary.Function) *summary.Function {
	cut := *sum
	cut.Subjects = slices.Clone(sum.Subjects)
	for i, param := range fn.Params {
		if ir.CanHold(param.Type(), false) && !z.Model.OnlyBorrows(param.Type()) && z.First.Of(fn).CanMove(i) {
			place := summary.Place{Root: summary.Param, Index: i}
			unseen := summary.Subject{Place: place, Cases: []summary.Case{{Effect: summary.Effect{Unseen: true}}}}
			cut.Subjects = append(cut.Subjects, unseen)
		}
	}
	return &cut
}
