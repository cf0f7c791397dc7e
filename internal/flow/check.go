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
		ruling := p.rule(fn)
		p.acquires[fn] = ruling.acquires
		verdicts := p.verdictsOf(ruling)
		p.out.Verdicts = append(p.out.Verdicts, verdicts...)
	})
	return p.acquires[fn]
}

// A Ruling is what has been decided of the obligations of one function.
type Ruling struct {
	acquires   []summary.Acquire // those that it passes to its callers
	judgements []*judgement
}

// rule decides each obligation of fn.
func (p *Package) rule(fn *ssa.Function) *Ruling {
	ruling := new(Ruling)
	sites := p.sites(fn)
	for _, st := range sites {
		st.horizon = max(nearestHorizon, sharedHorizon/len(sites))
		j := p.judge(question{fn: fn, site: st})
		ruling.acquires = j.addYields(ruling.acquires)
		j.outcomes = nil // the terms can go
		ruling.judgements = append(ruling.judgements, j)
	}
	return ruling
}

// verdictsOf returns those of a ruling that are about the user's code.
func (p *Package) verdictsOf(ruling *Ruling) []Verdict {
	var verdicts []Verdict
	for _, j := range ruling.judgements {
		j.dropSurplus(ruling.judgements)
		if j.site.presumed && !j.owns && len(j.verdict.Reports) == 0 {
			continue
		}
		if j.fn.Synthetic == "" || j.fn.Synthetic == "package initializer" {
			p.listExits(j)
			verdicts = append(verdicts, j.verdict)
		}
	}
	return verdicts
}

// dropSurplus drops the leaks of a retain whose surplus count an earlier acquire reports.
func (j *judgement) dropSurplus(all []*judgement) {
	covered := slices.ContainsFunc(all, func(earlier *judgement) bool {
		return earlier.site.instr != j.site.instr && earlier.goal.pair == j.site.pair && slices.Contains(earlier.joined, j.site.instr) &&
			(earlier.site.instr.Pos() < j.site.instr.Pos() || !slices.Contains(j.joined, earlier.site.instr))
	})
	if covered && j.site.keyed {
		j.verdict.Reports = slices.DeleteFunc(j.verdict.Reports, isLeak)
	}
}
