package judge

import (
	"cmp"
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
	borrowers  borrowers
}

// New returns one that asks explorer. If listsExits, each leak that it reports comes with all its exits.
func New(explorer *follow.Explorer, listsExits bool) *Judge {
	known := borrowers{seen: map[borrower]bool{}, awaited: map[*ssa.Function][]borrower{}}
	return &Judge{explorer.IR, explorer.Model, explorer.Owners, explorer, listsExits, known}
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
		jd.explorer.Transient(func() { ruling.add(jd.decide(follow.Question{Fn: fn, Site: st})) })
	}
	return ruling
}

// add takes in the judgement of one site, and drops its terms.
func (r *Ruling) add(j *judgement) {
	if !slices.ContainsFunc(r.judgements, func(other *judgement) bool { return other.speaksFor(j) && other.isPassedOn }) {
		before := slices.Clone(r.Acquires)
		r.Acquires = j.addYields(r.Acquires)
		j.isPassedOn = !slices.EqualFunc(before, r.Acquires, func(a, b summary.Acquire) bool { return len(a.Cases) == len(b.Cases) })
	}
	j.Outcomes, j.yields = nil, nil
	r.judgements = append(r.judgements, j)
}

// Verdicts returns those of a ruling that are about the user's code. It leaves out a call that only looks like an
// acquire, unless the function releases its result or is reported. It completes the ruling, so call it once for each.
func (jd *Judge) Verdicts(ruling *Ruling) []verdict.Verdict {
	dropSurplus(ruling.judgements)
	var verdicts []verdict.Verdict
	for _, j := range ruling.judgements {
		if j.Site.Presumed && j.Site.Acquire == nil && !j.Owns && len(j.verdict.Reports) == 0 {
			continue
		}
		if j.Site.Handoff != nil && len(j.verdict.Reports) == 0 {
			continue // the goroutine has a verdict of its own
		}
		if j.dropRepeats(ruling.judgements) {
			continue
		}
		if ir.IsWritten(j.Fn) || ir.IsInitializer(j.Fn) {
			jd.explorer.Transient(func() { jd.listExits(j) })
			verdicts = append(verdicts, j.verdict)
		}
	}
	return verdicts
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

// dropSurplus drops the leaks of each retain whose surplus count another acquire reports.
// In a loop the retains join each other, so it goes from the last in the source to the first, and some report stays.
func dropSurplus(all []*judgement) {
	lastFirst := slices.SortedStableFunc(slices.Values(all), func(a, b *judgement) int { return cmp.Compare(b.Site.Instr.Pos(), a.Site.Instr.Pos()) })
	for _, j := range lastFirst {
		reportsIt := func(other *judgement) bool {
			isRival := other.Site.Instr != j.Site.Instr && other.Goal.Pair == j.Site.Pair
			return isRival && slices.Contains(other.joined, j.Site.Instr) && slices.ContainsFunc(other.verdict.Reports, verdict.IsLeak)
		}
		if j.Site.Keyed && slices.ContainsFunc(all, reportsIt) {
			j.verdict.Reports = slices.DeleteFunc(j.verdict.Reports, verdict.IsLeak)
		}
	}
}
