package summarize

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/scan"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// A Summarizer summarizes the functions of one package. It keeps nothing from one to the next.
type Summarizer struct{ *interp.Engine }

// Summarize finds the ways out of fn, which must have a body, and what it does to its inputs.
// It returns the scan too, for the writes and locks that only the function's own package can use.
func (z *Summarizer) Summarize(fn *ssa.Function) (*summary.Function, *scan.Scanner) {
	sc := scan.Run(z.Engine, fn)
	sum := &summary.Function{Recovers: sc.Recovered != nil, Uses: sc.Uses, Assumed: sc.Assumed, Sets: sc.Writes.Globals}
	if sc.Over {
		for i, input := range slices.Concat(sc.Params, sc.Free) {
			if i >= len(fn.Params) || !z.onlyUses(fn.Params[i]) {
				sc.Unseen(input)
			}
		}
		z.Owners.Fields.Distrust(fn)
		sc.Writes.AddAll(&summary.Writes{All: true})
	} else {
		sum.Exits = z.exitsOf(sc.Machine)
		sum.Results = z.resultsOf(sc.Machine)
		sum.Pure, sum.Reads = z.purityOf(fn)
	}
	// All its subjects together get the steps of two runs, the shallowest first.
	allowance := 2 * sc.Budget
	slices.SortStableFunc(sc.Inputs, func(a, b *scan.InputUse) int { return cmp.Compare(a.Place.Depth(), b.Place.Depth()) })
	for _, use := range sc.Inputs {
		in := &input{InputUse: use, fn: fn}
		z.Transient(func() { sum.Subjects = append(sum.Subjects, z.subjectsOf(in, &allowance)...) })
		if lock := sc.Locks[z.Model.LockAt(in.Place)]; lock != nil && in.releasesFirst {
			lock.ReleasesFirst = true
		}
		if in.releasesFirst {
			sc.Taken = slices.DeleteFunc(sc.Taken, in.Place.Equal)
		}
	}
	sum.Locks, sum.NeedsReceiver = sc.Taken, z.Model.Rules.IsReleaseMethod(fn.Name()) && ir.DerefsReceiver(fn)
	sum.Subjects = fewer(sum.Subjects)
	return sum, sc
}
