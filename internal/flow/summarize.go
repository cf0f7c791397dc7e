package flow

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// The bounds on the size of a summary.
const (
	maxCases    = 6
	maxPanics   = 4
	maxSubjects = 40
	maxHolders  = 4
)

// summarize finds the ways out of fn and what it does to its inputs.
func (p *Package) summarize(fn *ssa.Function) (*summary.Function, *log) {
	log := scanOf(p, fn)
	r := log.run
	sum := &summary.Function{Recovers: r.recovered != nil, Uses: log.uses}
	if r.over {
		// Some of it was not seen, so it may do anything with what it is given.
		for _, input := range slices.Concat(r.params, r.free) {
			log.Escaped(input, false)
		}
		p.fields.distrust(fn)
	} else {
		sum.Exits = p.exitsOf(r)
		sum.Results = p.resultsOf(r)
		sum.Pure, sum.Reads = p.purityOf(fn)
	}
	// All its subjects together get the steps of two runs, the shallowest first.
	allowance := 2 * r.budget
	slices.SortStableFunc(log.records, func(a, b *record) int { return cmp.Compare(a.place.Depth(), b.place.Depth()) })
	for _, rec := range log.records {
		sum.Subjects = append(sum.Subjects, p.subjectsOf(fn, rec, &allowance)...)
		if use := log.locks[p.lockAt(rec.place)]; use != nil && rec.releasesFirst {
			use.releasesFirst = true
		}
	}
	sum.Subjects = fewer(sum.Subjects)
	return sum, log
}

// defersRecover reports whether fn can return after a panic that the analysis does not see.
func (p *Package) defersRecover(fn *ssa.Function) bool {
	return slices.ContainsFunc(p.family(fn).defers, func(d *ssa.Defer) bool {
		return d.Parent() == fn && p.summaryOf(p.staticCallee(&d.Call)).Recovers
	})
}

// isIntrinsic reports whether fn is a standard function that the compiler replaces, and whose body only panics.
func (p *Package) isIntrinsic(fn *ssa.Function) bool {
	stub, ok := fn.Blocks[0].Instrs[len(fn.Blocks[0].Instrs)-1].(*ssa.Panic)
	return ok && fn.Signature.Results().Len() > 0 && p.isStandard(p.ssa.Pkg) && saysImpossible(stub.X)
}

func (p *Package) exitsOf(r *run) []summary.Exit {
	var returning, unwinding []summary.Exit
	for _, o := range r.outcomes {
		exit := summary.Exit{Way: o.way, Guard: o.guard, FailsTest: o.failedTest}
		if o.way == summary.Returns {
			returning = addExit(returning, exit, maxCases)
			continue
		}
		exit.Panic = &o.unwind.cause
		if len(o.doubts) == 0 && (exit.Panic.Depth < visibleDepth || r.level > rules.Visible) {
			unwinding = addExit(unwinding, exit, 2*maxPanics)
		}
	}
	if p.defersRecover(r.fn) || p.isIntrinsic(r.fn) {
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

func (p *Package) resultsOf(r *run) []summary.Value {
	if !r.tracked.seeded || p.defersRecover(r.fn) {
		return nil
	}
	results := make([]summary.Value, r.fn.Signature.Results().Len())
	informative := false
	for i := range results {
		if !reportsOn(r.fn.Signature.Results().At(i).Type()) && r.merged {
			continue
		}
		results[i] = commonResult(r.outcomes, i)
		if r.merged && slices.ContainsFunc(returns(r.fn), func(ret *ssa.Return) bool {
			switch returned(ret, i).(type) {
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

func commonResult(outcomes []*outcome, i int) summary.Value {
	var common summary.Value
	var same *summary.Place
	seen, seenNonNil := false, false
	for _, o := range outcomes {
		if o.way != summary.Returns {
			continue
		}
		v := o.results[i]
		if !seen {
			same, seen = v.Same, true
		} else if same != nil && (v.Same == nil || !same.Equal(*v.Same)) {
			same = nil
		}
		switch {
		case o.nilResults[i]:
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
