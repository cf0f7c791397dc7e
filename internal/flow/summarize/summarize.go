package summarize

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/panics"
	"github.com/pairlint/pairlint/internal/flow/scan"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// A Summarizer summarizes the functions of one package.
type Summarizer struct{ *interp.Engine }

const maxPanics = 4

const maxSubjects = 40

// Summarize finds the ways out of fn and what it does to its inputs.
func (z *Summarizer) Summarize(fn *ssa.Function) (*summary.Function, *scan.Scanner) {
	log := scan.Run(z.Engine, fn)
	r := log.Machine
	sum := &summary.Function{Recovers: r.Recovered != nil, Uses: log.Uses, Assumed: log.Assumed, Sets: log.Writes.Globals}
	if r.Over {
		for i, input := range slices.Concat(r.Params, r.Free) {
			if i >= len(fn.Params) || !z.onlyUses(fn.Params[i]) {
				log.Unseen(input)
			}
		}
		z.Owners.Fields.Distrust(fn)
		log.Writes.AddAll(&summary.Writes{All: true})
	} else {
		sum.Exits = z.exitsOf(r)
		sum.Results = z.resultsOf(r)
		sum.Pure, sum.Reads = z.purityOf(fn)
	}
	// All its subjects together get the steps of two runs, the shallowest first.
	allowance := 2 * r.Budget
	slices.SortStableFunc(log.Inputs, func(a, b *scan.InputUse) int { return cmp.Compare(a.Place.Depth(), b.Place.Depth()) })
	for _, rec := range log.Inputs {
		sum.Subjects = append(sum.Subjects, z.subjectsOf(fn, rec, &allowance)...)
		if use := log.Locks[z.Model.LockAt(rec.Place)]; use != nil && rec.ReleasesFirst {
			use.ReleasesFirst = true
		}
	}
	sum.Subjects = fewer(sum.Subjects)
	return sum, log
}

// defersRecover reports whether fn can return after a panic that the analysis does not see.
func (z *Summarizer) defersRecover(fn *ssa.Function) bool {
	return slices.ContainsFunc(z.IR.Family(fn).Defers, func(d *ssa.Defer) bool {
		return d.Parent() == fn && z.Model.SummaryOf(z.Model.StaticCallee(&d.Call)).Recovers
	})
}

// isIntrinsic reports whether fn is a standard function that the compiler replaces, and whose body only panics.
func (z *Summarizer) isIntrinsic(fn *ssa.Function) bool {
	stub, ok := fn.Blocks[0].Instrs[len(fn.Blocks[0].Instrs)-1].(*ssa.Panic)
	return ok && fn.Signature.Results().Len() > 0 && z.IR.IsStandard(z.IR.SSA.Pkg) && panics.SaysImpossible(stub.X)
}

func (z *Summarizer) exitsOf(r *interp.Machine) []summary.Exit {
	var returning, unwinding []summary.Exit
	for _, o := range r.Outcomes {
		exit := summary.Exit{Way: o.Way, Guard: o.Guard, FailsTest: o.FailedTest}
		if o.Way == summary.Returns {
			returning = addExit(returning, exit, summary.MaxCases)
			continue
		}
		exit.Panic = &o.Unwind.Cause
		if len(o.Doubts) == 0 && (exit.Panic.Depth < panics.VisibleDepth || r.Level > rules.Visible) {
			unwinding = addExit(unwinding, exit, 2*maxPanics)
		}
	}
	if z.defersRecover(r.Fn) || z.isIntrinsic(r.Fn) {
		returning = []summary.Exit{{}}
	}
	slices.SortStableFunc(unwinding, func(a, b summary.Exit) int {
		return cmp.Or(cmp.Compare(a.Panic.Level, b.Panic.Level), cmp.Compare(a.Panic.Depth, b.Panic.Depth))
	})
	exits := slices.Concat(returning, unwinding[:min(len(unwinding), maxPanics)])
	switch {
	case len(exits) == 0:
		return []summary.Exit{{Way: summary.Stops}}
	case len(exits) == 1 && exits[0].Way == summary.Returns && len(exits[0].Guard) == 0 && !exits[0].FailsTest:
		return nil
	}
	return exits
}

// addExit adds an exit to a list, merging guards where that loses nothing, or where the list is full.
func addExit(exits []summary.Exit, exit summary.Exit, limit int) []summary.Exit {
	last := -1
	for i, old := range exits {
		if old.Way != exit.Way || old.FailsTest != exit.FailsTest || old.Panic.Class() != exit.Panic.Class() {
			continue
		}
		if merged, ok := old.Guard.Merge(exit.Guard); ok {
			old.Guard = merged
			return addExit(slices.Delete(exits, i, i+1), old, limit)
		}
		if last < 0 || sameResults(old.Guard, exit.Guard) {
			last = i
		}
	}
	if len(exits) < limit || last < 0 {
		return append(exits, exit)
	}
	exits[last].Guard = exits[last].Guard.Join(exit.Guard)
	return exits
}

func sameResults(a, b summary.Guard) bool {
	return !slices.ContainsFunc(a, func(c summary.Cond) bool {
		return c.Root == summary.Result && !c.Range.Truth().Equal(b.Of(c.Root, c.Index).Truth())
	})
}

func (z *Summarizer) resultsOf(r *interp.Machine) []summary.Value {
	if !r.Work.Tracked.Seeded || z.defersRecover(r.Fn) {
		return nil
	}
	results := make([]summary.Value, r.Fn.Signature.Results().Len())
	informative := false
	for i := range results {
		if !ir.ReportsOn(r.Fn.Signature.Results().At(i).Type()) && r.Work.Merged {
			continue
		}
		results[i] = commonResult(r.Outcomes, i)
		if r.Work.Merged && slices.ContainsFunc(ir.Returns(r.Fn), func(ret *ssa.Return) bool {
			switch ir.Returned(ret, i).(type) {
			case *ssa.MakeInterface, *ssa.Const, *ssa.Call, *ssa.Extract:
				return false
			}
			return true
		}) {
			results[i].Type = ""
		}
		informative = informative || results[i] != summary.Value{}
	}
	if !informative {
		return nil
	}
	return results
}

func commonResult(outcomes []*interp.Outcome, i int) summary.Value {
	var common summary.Value
	var same *summary.Place
	seen, seenNonNil := false, false
	for _, o := range outcomes {
		if o.Way != summary.Returns {
			continue
		}
		v := o.Results[i]
		if !seen {
			same, seen = v.Same, true
		} else if same != nil && (v.Same == nil || !same.Equal(*v.Same)) {
			same = nil
		}
		switch {
		case o.NilResults[i]:
		case !seenNonNil:
			common, seenNonNil = v, true
		case v.Type != common.Type:
			common.Type = ""
			fallthrough
		default:
			common.Fresh = common.Fresh && v.Fresh
		}
	}
	common.Same = same
	return common
}
