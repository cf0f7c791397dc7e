package interp

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/exits"
	"github.com/pairlint/pairlint/internal/flow/firstpass"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/merge"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/origin"
	"github.com/pairlint/pairlint/internal/flow/owner"
	"github.com/pairlint/pairlint/internal/flow/panics"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// The budget of one run grows with the function, so that only one whose paths multiply runs out. Past it an
// acquire is undecided, and a summary says that it has not seen what becomes of the inputs.
const (
	baseSteps     = 2000      // so that a short function can have a few loops and defers
	stepsPerInstr = 30        // about how many states may pass each instruction, those of literals included
	siteFactor    = 10        // a run for an acquire gets this many times more: there are far fewer of them
	maxSteps      = 1_000_000 // for such a run, so that a generated function cannot hold up its package
)

// SummaryRounds bounds the rounds of [Engine.Refine] for a summary, which is where most steps go.
// A return that is still in doubt after them counts as possible, so callers see more ways out than there are.
const SummaryRounds = 3

const (
	// maxFrames bounds the literals that run one inside another, since each fork copies every frame. Past it a literal
	// is replaced by its summary. The body of a range-over-func loop is entered up to twice as deep, and past that is skipped.
	maxFrames = 8
	// With more than manyDefers in a function, idle calls are left off the stack, since each return runs all of it.
	manyDefers = 6
	// maxGrowth is how much a state can grow before it is collected although no paths join, since lookups in it are linear.
	maxGrowth = 96
)

// An Engine makes the machines for one package.
type Engine struct {
	term.Store
	IR      *ir.Program
	Model   *model.Model
	First   *firstpass.Pass
	Owners  *owner.Owners
	Origins *origin.Index
	Steps   int // that all of them have taken
	// Tracer, if not nil, is asked as each machine is made. A function that it returns is given the lines of that run's trace.
	Tracer func(*ssa.Function) func(line string)

	maxLevel rules.Level
	states   state.Pool
}

// NewEngine returns one for a package in which panics count up to maxLevel at most.
func NewEngine(owners *owner.Owners, maxLevel rules.Level) *Engine {
	m := owners.Model
	return &Engine{IR: m.IR, Model: m, First: firstpass.New(m), Owners: owners, Origins: origin.New(m), maxLevel: maxLevel}
}

// NewMachine returns one for a single run over fn, which follows the panics up to a level. [Machine.Begin] gives it its client.
func (e *Engine) NewMachine(fn *ssa.Function, goal state.Goal, level rules.Level, tracked *merge.Tracking) *Machine {
	run := &state.Run{
		IR: e.IR, Model: e.Model, First: e.First, Terms: e.NewTable(),
		Fn: fn, Goal: goal, Level: level, Budget: e.budgetFor(fn, goal),
	}
	m := &Machine{Run: run, Owners: e.Owners, engine: e, byKey: map[uint64]*Outcome{}}
	m.Heap = &memory.Heap{Run: run}
	m.Exits = &exits.Returner{Run: run, Heap: m.Heap}
	m.Effects = &effects.Applier{Run: run, Heap: m.Heap, Exits: m.Exits, Owners: e.Owners}
	m.Heap.Relevance = m.Effects
	m.Work = merge.New(run, tracked, m.Effects)
	m.Exits.Work = m.Work
	m.Panics = &panics.Rater{Run: run, Heap: m.Heap, Exits: m.Exits, Origins: e.Origins}
	if e.Tracer != nil {
		m.trace = e.Tracer(fn)
	}
	return m
}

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
