package flow

import "golang.org/x/tools/go/ssa"

// The budgets. They count steps, so that results are repeatable.
const (
	baseSteps     = 2000 // for one run, and:
	stepsPerInstr = 30
	maxSteps = 1_000_000
	siteFactor    = 10 // a run for a site gets this many times more

	stepsPerFunction = 2_000_000 // for all its sites; after that they are only sketched

	// The sites of a function share the instructions for which their handles are followed after the release.
	sharedHorizon  = 60_000
	nearestHorizon = 40

	statesPerPoint = 512
	fewerStates    = 32 // for a sketch or a sample, or while values are tracked only to get guards
	maxRounds      = 10
	summaryRounds  = 3
	maxFrames      = 8
)

// The sizes of functions, in instructions.
const (
	smallFunction = 60  // up to here nothing is left out to save time
	largeFunction = 200 // from here on a summary is less exact
)

func (p *Package) budgetFor(fn *ssa.Function, goal goal) int {
	budget := baseSteps + stepsPerInstr*p.family(fn).size
	if goal.isOwed() {
		return min(budget*siteFactor, maxSteps)
	}
	return budget
}

// spend charges for visiting one term, and reports whether the budget allows it.
// If not, the run is over and what it computes from then on is not used.
func (r *run) spend() bool {
	const perStep = 16
	if r.work++; r.work%perStep == 0 {
		r.steps++
	}
	r.over = r.over || r.steps > r.budget
	return !r.over
}
