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
	IR     *ir.Program
	Model  *model.Model
	Owners *owner.Owners

	explorer   *follow.Explorer
	listsExits bool
}

// New returns one that asks explorer. If listsExits, each leak that it reports comes with all its exits.
func New(explorer *follow.Explorer, listsExits bool) *Judge {
	return &Judge{explorer.IR, explorer.Model, explorer.Owners, explorer, listsExits}
}

// The sites of a function share the instructions for which their handles are followed after the release.
const sharedHorizon = 60_000

const nearestHorizon = 40

// A Ruling is what has been decided of the obligations of one function.
type Ruling struct {
	Acquires   []summary.Acquire // those that it passes to its callers
	judgements []*judgement
}

// Rule decides each obligation of fn.
func (jd *Judge) Rule(fn *ssa.Function) *Ruling {
	ruling := new(Ruling)
	sites := jd.Model.Sites(fn)
	for _, st := range sites {
		st.Horizon = max(nearestHorizon, sharedHorizon/len(sites))
		j := jd.decide(follow.Question{Fn: fn, Site: st})
		ruling.Acquires = j.addYields(ruling.Acquires)
		j.Outcomes = nil // the terms can go
		ruling.judgements = append(ruling.judgements, j)
	}
	return ruling
}

// Verdicts returns those of a ruling that are about the user's code.
func (jd *Judge) Verdicts(ruling *Ruling) []verdict.Verdict {
	var verdicts []verdict.Verdict
	for _, j := range ruling.judgements {
		j.dropSurplus(ruling.judgements)
		if j.Site.Presumed && !j.Owns && len(j.verdict.Reports) == 0 {
			continue
		}
		if j.Fn.Synthetic == "" || j.Fn.Synthetic == "package initializer" {
			jd.listExits(j)
			verdicts = append(verdicts, j.verdict)
		}
	}
	return verdicts
}

// dropSurplus drops the leaks of a retain whose surplus count an earlier acquire reports.
func (j *judgement) dropSurplus(all []*judgement) {
	covered := slices.ContainsFunc(all, func(earlier *judgement) bool {
		return earlier.Site.Instr != j.Site.Instr && earlier.Goal.Pair == j.Site.Pair && slices.Contains(earlier.joined, j.Site.Instr) &&
			(earlier.Site.Instr.Pos() < j.Site.Instr.Pos() || !slices.Contains(j.joined, earlier.Site.Instr))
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
