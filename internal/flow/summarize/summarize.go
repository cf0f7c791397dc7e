package summarize

import (
	"cmp"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/firstpass"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/scan"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// A Summarizer summarizes the functions of one package. It keeps nothing from one to the next.
type Summarizer struct{ *interp.Engine }

// Summarize finds the ways out of fn, which must have a body, and what it does to its inputs. It puts them in local, with
// the locks that only the function's own package can use. It takes what it can from memo, and adds to that.
func (z *Summarizer) Summarize(fn *ssa.Function, local *model.Local, memo *Memo) {
	text := z.First.Of(fn)
	sum := &summary.Function{Uses: text.Uses, Spares: spared(fn, text), Sets: text.Writes.Globals, Pure: text.Pure, Reads: text.Reads}
	sum.NeedsReceiver = z.Model.Rules.IsReleaseMethod(fn.Name()) && ir.DerefsReceiver(fn)
	if z.isIdle(fn) {
		local.Summary, local.Locks, local.Partial = sum, nil, false
		return
	}
	sc := scan.Run(z.Engine, fn)
	sum.Recovers, sum.Assumed = sc.Recovered != nil, sc.Assumed
	if sc.Over {
		for i, input := range slices.Concat(sc.Params, sc.Free) {
			if i >= len(fn.Params) || text.CanMove(i) {
				sc.Unseen(input)
			}
		}
		z.Owners.Fields.Distrust(fn)
	} else {
		sum.Exits = z.exitsOf(sc.Machine)
		sum.Results = z.resultsOf(sc.Machine)
	}
	// All its subjects together get the steps of two runs, the shallowest first.
	allowance := 2 * sc.Budget
	slices.SortStableFunc(sc.Inputs, func(a, b *scan.InputUse) int { return cmp.Compare(a.Place.Depth(), b.Place.Depth()) })
	for _, use := range sc.Inputs {
		in := &input{InputUse: use, fn: fn, memo: memo}
		z.Transient(func() { sum.Subjects = append(sum.Subjects, z.subjectsOf(in, &allowance)...) })
		if lock := sc.Locks[z.Model.LockAt(in.Place)]; lock != nil && in.releasesFirst {
			lock.ReleasesFirst = true
		}
		if in.releasesFirst {
			sc.Taken = slices.DeleteFunc(sc.Taken, in.Place.Equal)
		}
	}
	sum.Locks, sum.Subjects = sc.Taken, fewer(sum.Subjects)
	local.Summary, local.Locks, local.Partial = sum, sc.Locks, sc.Over
}

// spared returns [summary.Function.Spares]. It leaves out the parameters that lead to no memory, so that most functions need no fact.
func spared(fn *ssa.Function, text *firstpass.Function) (spares uint64) {
	for i, param := range fn.Params {
		if ir.BasicInfo(param.Type())&types.IsConstType == 0 {
			spares |= 1 << i
		}
	}
	return spares &^ text.Changes
}
