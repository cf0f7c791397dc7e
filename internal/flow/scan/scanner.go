package scan

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/merge"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// A Scanner collects what any path of a function does to values that it did not make. It is the [interp.Client]
// of its machine, whose Outcomes are the ways out of the function.
type Scanner struct {
	interp.Defaults
	*interp.Machine

	Inputs  []*InputUse    // in the order in which they were met
	Assumed assumption.Set // the guesses that the exits rest on
	// Locks has the calls that retain or release a value, by the field or global that names it. The zero ID has the rest.
	Locks map[model.LockID]*model.LockUse

	// Taken has the exclusive locks that it takes whatever its caller asks for, unless it unlocks them first.
	Taken []summary.Place

	room    [16]summary.Step
	byPlace map[string]*InputUse
	byTerm  map[*term.Term]*InputUse
	noted   map[*term.Term]bool // the index of fields knows that it is handed on
}

// An InputUse is what happens, on some path or other, to the value at one place.
type InputUse struct {
	Place        summary.Place
	Type         types.Type // nil if it is not known
	Releases     []summary.Release
	Surely       []summary.Release // those of them that some path makes with no guess
	Retains      []summary.Release // each by the key of the release that undoes it
	ReleasedAt   []ssa.Instruction // the calls that release it, and those of the function itself that lead to them
	IsDescriptor bool              // it is a number that is lent as a descriptor is
	Asserts      bool              // it is converted to a type that has a release
	Uneven       bool              // on some path the count goes below zero, or is not zero at a return
	Effect       summary.Effect    // without the counts
}

// Run runs fn, which must have a body, with no handle. The machine of the result is that of the round which counts.
// The rest of it gathers all the rounds, since what one has seen can happen.
func Run(e *interp.Engine, fn *ssa.Function) *Scanner {
	sc := &Scanner{byPlace: map[string]*InputUse{}, Locks: map[model.LockID]*model.LockUse{}}
	start := func(tracked *merge.Tracking, _ *interp.Machine) *interp.Machine {
		sc.Machine = e.NewMachine(fn, state.Goal{Everything: true}, e.SummaryLevel(), tracked)
		sc.byTerm, sc.noted = map[*term.Term]*InputUse{}, map[*term.Term]bool{}
		sc.Begin(sc, fn.Blocks[0], 0)
		return sc.Machine
	}
	sc.Machine = e.Refine(nil, merge.NewTracking(e.Model, fn, true), interp.SummaryRounds, start)
	return sc
}
