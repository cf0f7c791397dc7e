package interp

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/exits"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/merge"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/owner"
	"github.com/pairlint/pairlint/internal/flow/panics"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// An Engine makes the machines for one package.
type Engine struct {
	IR     *ir.Program
	Model  *model.Model
	Owners *owner.Owners
	Steps  int // that all of them have taken

	maxLevel rules.Level
}

// NewEngine returns one for a package in which panics count up to maxLevel at most.
func NewEngine(owners *owner.Owners, maxLevel rules.Level) *Engine {
	return &Engine{IR: owners.IR, Model: owners.Model, Owners: owners, maxLevel: maxLevel}
}

// NewMachine returns one that follows the panics up to a level. It is yet to be given its client.
func (e *Engine) NewMachine(fn *ssa.Function, goal state.Goal, level rules.Level, tracked *merge.Tracking) *Machine {
	run := &state.Run{IR: e.IR, Model: e.Model, Terms: term.NewTable(), Fn: fn, Goal: goal, Level: level, Budget: e.budgetFor(fn, goal)}
	m := &Machine{Run: run, Owners: e.Owners, engine: e, byKey: map[uint64]*Outcome{}}
	m.Heap = &memory.Heap{Run: run}
	m.Exits = &exits.Returner{Run: run, Heap: m.Heap}
	m.Effects = &effects.Applier{Run: run, Heap: m.Heap, Exits: m.Exits, Owners: e.Owners}
	m.Heap.Relevance = m.Effects
	m.Work = merge.New(run, tracked, m.Effects)
	m.Exits.Work = m.Work
	m.Panics = &panics.Rater{Run: run, Heap: m.Heap, Exits: m.Exits}
	return m
}

const baseSteps = 2000 // for one run, and:

const stepsPerInstr = 30

const maxSteps = 1_000_000

const siteFactor = 10 // a run for a site gets this many times more

const SummaryRounds = 3

const maxFrames = 8

func (e *Engine) budgetFor(fn *ssa.Function, goal state.Goal) int {
	budget := baseSteps + stepsPerInstr*e.IR.Family(fn).Size
	if goal.IsOwed() {
		return min(budget*siteFactor, maxSteps)
	}
	return budget
}

// SummaryLevel returns the level up to which summaries list panics. Those of the standard library list none.
func (e *Engine) SummaryLevel() rules.Level {
	if e.IR.IsStandard(e.IR.SSA.Pkg) {
		return rules.None
	}
	return e.maxLevel
}
