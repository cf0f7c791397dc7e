package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/verdict"
)

// maxRulings bounds how often the functions of a cycle are judged. Each time, a handle gets at least one call further out,
// and one that is wrapped on each turn would never settle. Past it, the obligations of those that pass any on are undecided.
const maxRulings = 6

// A ruling is what has been decided of the obligations of one function. In a cycle of calls a function
// is asked what it passes to its callers before that is known, and all are judged again until none passes more.
type ruling struct {
	fn       *ssa.Function
	acquires []summary.Acquire
	verdicts []verdict.Verdict
	final    bool
	low      int  // the first of the rulings which are not final that it leads to
	read     bool // it was asked for while it was not final
}

// Acquires judges the obligations of fn if nothing has asked before, and returns those that it passes to its callers.
func (a *analysis) Acquires(fn *ssa.Function) []summary.Acquire {
	r := a.rulings[fn]
	if r == nil {
		index := len(a.judging)
		r = &ruling{fn: fn, low: index}
		a.rulings[fn], a.judging = r, append(a.judging, r)
		if a.rule(r); r.low == index {
			a.finish(index)
		}
	} else {
		r.read = true
	}
	if a.asker != nil && !r.final {
		a.asker.low = min(a.asker.low, r.low)
	}
	return r.acquires
}

// rule judges a function, and reports whether it passes other obligations to its callers than it did.
func (a *analysis) rule(r *ruling) bool {
	outer, old := a.asker, &summary.Function{Acquires: r.acquires}
	a.asker = r
	a.contain(r.fn, func() {
		made := a.Judge.Rule(r.fn)
		r.acquires, r.verdicts = made.Acquires, a.Judge.Verdicts(made)
	})
	a.asker = outer
	return !old.Equal(&summary.Function{Acquires: r.acquires})
}

// finish settles the cycle that starts at an index of the rulings which are not final.
func (a *analysis) finish(index int) {
	isStale := slices.ContainsFunc(a.judging[index:], func(r *ruling) bool { return r.read && len(r.acquires) > 0 })
	for pass := 1; isStale && pass < maxRulings; pass++ {
		isStale = false
		for i := len(a.judging) - 1; i >= index; i-- {
			isStale = a.rule(a.judging[i]) || isStale
		}
	}
	for _, r := range a.judging[index:] {
		r.final = true
		for i := range r.verdicts {
			if v := &r.verdicts[i]; isStale && len(r.acquires) > 0 {
				v.Undecided, v.GaveUp = "it is returned through a cycle of calls that does not settle", true
			}
		}
	}
	a.judging = a.judging[:index]
}
