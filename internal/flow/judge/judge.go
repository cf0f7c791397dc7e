package judge

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/follow"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/owner"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/verdict"
)

// A Judge decides the obligations of one package.
type Judge struct {
	ir         *ir.Program
	model      *model.Model
	owners     *owner.Owners
	explorer   *follow.Explorer
	listsExits bool
}

// New returns one that asks explorer. If listsExits, each leak that it reports comes with all its exits.
func New(explorer *follow.Explorer, listsExits bool) *Judge {
	return &Judge{explorer.IR, explorer.Model, explorer.Owners, explorer, listsExits}
}

// The sites of a function share the instructions for which their handles are followed after the release, so that
// its cost does not grow with the square of their number. A misuse further on is missed, and the site is undecided.
const (
	sharedHorizon  = 60_000
	nearestHorizon = 40 // the least for one site, which covers the statements just after its release
)

// A Ruling is what has been decided of the obligations of one function.
type Ruling struct {
	Acquires   []summary.Acquire // those that it passes to its callers
	judgements []*judgement
}

// Rule decides each obligation of fn, and of the literals that run in place in it. It remembers nothing, so
// a function in a cycle of calls can be judged again once more is known of its callees.
func (jd *Judge) Rule(fn *ssa.Function) *Ruling {
	ruling := new(Ruling)
	sites := jd.model.Sites(fn)
	for _, st := range sites {
		st.Horizon = max(nearestHorizon, sharedHorizon/len(sites))
		j := jd.decide(follow.Question{Fn: fn, Site: st})
		ruling.Acquires = j.addYields(ruling.Acquires)
		j.Outcomes = nil // the terms can go
		ruling.judgements = append(ruling.judgements, j)
	}
	return ruling
}

// Verdicts returns those of a ruling that are about the user's code. It leaves out a call that only looks like an
// acquire, unless the function releases its result or is reported. It completes the ruling, so call it once for each.
func (jd *Judge) Verdicts(ruling *Ruling) []verdict.Verdict {
	var verdicts []verdict.Verdict
	for _, j := range ruling.judgements {
		j.dropSurplus(ruling.judgements)
		if j.Site.Presumed && !j.Owns && len(j.verdict.Reports) == 0 {
			continue
		}
		if ir.IsWritten(j.Fn) || ir.IsInitializer(j.Fn) {
			jd.listExits(j)
			verdicts = append(verdicts, j.verdict)
		}
	}
	return verdicts
}

// dropSurplus drops the leaks of a retain whose surplus count an earlier acquire reports.
func (j *judgement) dropSurplus(all []*judgement) {
	covered := slices.ContainsFunc(all, func(earlier *judgement) bool {
		if earlier.Site.Instr == j.Site.Instr || earlier.Goal.Pair != j.Site.Pair {
			return false
		}
		// In a loop each of two retains joins the other. The first in the source keeps the report.
		comesFirst := earlier.Site.Instr.Pos() < j.Site.Instr.Pos() || !slices.Contains(j.joined, earlier.Site.Instr)
		return comesFirst && slices.Contains(earlier.joined, j.Site.Instr)
	})
	if covered && j.Site.Keyed {
		j.verdict.Reports = slices.DeleteFunc(j.verdict.Reports, verdict.IsLeak)
	}
}

// listExits gives each leak that j reports all its exits. The second run has a
// budget of its own, so that no verdict depends on it. Past that, leaks have none.
func (jd *Judge) listExits(j *judgement) {
	if !jd.listsExits || !slices.ContainsFunc(j.verdict.Reports, verdict.IsLeak) {
		return
	}
	apart := jd.decide(follow.Question{Fn: j.Fn, Site: j.Site, Apart: true})
	if apart.Over {
		return // a part of the list would change with any edit
	}
	for i := range j.verdict.Reports {
		r := &j.verdict.Reports[i]
		for _, exit := range apart.verdict.Reports {
			if verdict.IsLeak(*r) && verdict.IsLeak(exit) && exit.At == r.At {
				r.Exits = append(r.Exits, exit)
			}
		}
	}
}
