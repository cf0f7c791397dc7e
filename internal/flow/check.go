package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// acquiresOf returns the obligations that a callee passes to its callers.
func (p *Package) acquiresOf(c *callee) []summary.Acquire {
	if c.fn == nil {
		return p.summaryOf(c).Acquires
	}
	return p.check(c.fn)
}

// check judges the obligations of fn, once, and returns those that it passes to its callers.
func (p *Package) check(fn *ssa.Function) []summary.Acquire {
	if acquires, ok := p.acquires[fn]; ok {
		return acquires
	}
	p.acquires[fn] = nil
	p.contain(fn, func() {
		var judgements []*judgement
		var acquires []summary.Acquire
		sites := p.sites(fn)
		for _, st := range sites {
			st.horizon = max(nearestHorizon, sharedHorizon/len(sites))
			j := p.judge(question{fn: fn, site: st})
			acquires = j.addYields(acquires)
			j.run = &run{question: j.question, seenOnSomePath: j.seenOnSomePath} // the terms can go
			judgements = append(judgements, j)
		}
		p.acquires[fn] = acquires
		for _, j := range judgements {
			j.dropSurplus(judgements)
			if j.site.presumed && !j.owns && len(j.verdict.Reports) == 0 {
				continue
			}
			if fn.Synthetic == "" || fn.Synthetic == "package initializer" {
				p.listExits(j)
				p.out.Verdicts = append(p.out.Verdicts, j.verdict)
			}
		}
	})
	return p.acquires[fn]
}

// dropSurplus drops the leaks of a retain whose surplus count an earlier acquire reports.
func (j *judgement) dropSurplus(all []*judgement) {
	covered := slices.ContainsFunc(all, func(earlier *judgement) bool {
		return earlier.site.instr != j.site.instr && earlier.site.pair == j.site.pair && slices.Contains(earlier.joined, j.site.instr) &&
			(earlier.site.instr.Pos() < j.site.instr.Pos() || !slices.Contains(j.joined, earlier.site.instr))
	})
	if covered && j.site.keyed {
		j.verdict.Reports = slices.DeleteFunc(j.verdict.Reports, isLeak)
	}
}
