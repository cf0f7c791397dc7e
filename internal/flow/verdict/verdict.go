package verdict

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// A Reason says what is wrong in a [Report].
type Reason uint8

// The reasons for a leak.
const (
	Exit          Reason = iota // the path leaves the function
	NextIteration               // the acquire runs again, and nothing holds the last handle
	AcquiredAgain               // the same lock is taken again
	Stranded                    // it is stored where nothing releases it
	BesideError                 // it is returned with an error
)

// The reasons for a misuse.
const (
	AlreadyReleased Reason = iota + BesideError + 1
	Borrowed
	NotAcquired
	OtherPair
	OtherOwner
)

// An EventKind says what happened at one step of a path.
type EventKind uint8

// The kinds of event.
const (
	Acquired EventKind = iota
	Fails              // the acquire did not succeed
	Branch
	Selects
	Retained
	Released
	Dropped // a callee that can release it returns without doing so
	Lent    // to a C function that has no rule, and is named like a release
	Overwritten
	Repeats    // the acquire runs again
	LeavesLoop // that releases the elements of a container, before each has had its turn
	Unwinds
	Recovers
)

// An Event is one step of a path, from the acquire on.
type Event struct {
	Kind   EventKind
	Instr  ssa.Instruction
	Pos    token.Pos // of the case that a select takes
	Name   string    // of the callee
	Taken  bool      // the condition is true, or the release is a change of owner
	Panic  *summary.Panic
	Goexit bool
}

// An Obligation identifies an acquire.
type Obligation struct {
	Func   *ssa.Function
	At     ssa.Instruction
	Pair   *rules.Pair
	Callee string
	Origin string // the function that the rules list as the acquire
	// Op is the rule for the acquire. If it is nil, the callee's summary is the
	// source, and Holder or On says where the handle is.
	Op         *rules.Op
	Holder, On *summary.Place
	// Captured names the variable that Holder starts at, if a literal that the callee runs is what acquires.
	Captured string
	// Release is the call that a holder offers for the release, if any.
	Release string
	// Summary is what the callee says of the acquire, if no rule names it.
	Summary *summary.Acquire
	// ReleasesReceiver says that the pair's first release is a method of the handle.
	ReleasesReceiver bool
}

// A Report is a fault on a path whose conditions agree.
type Report struct {
	Obligation
	Check  string
	Reason Reason
	// End is where the path ends: the exit, or the call that is the misuse.
	End       ssa.Instruction
	EndCallee string
	// NextCall says that the acquire runs again because its function literal does, and not in a loop.
	NextCall bool
	Panic    *Event     // the panic or Goexit that the path takes, if it takes one
	Field    *types.Var // that strands the handle, if it is this package's
	Owner    types.Type // of Field
	Path     []Event
	Handling Handling

	// Exits has a report with no path for each way in which a leak loses its
	// handle. It is empty where the budget ends before they are listed.
	Exits []Report
	// Lap is the block from which an exit goes on to the next iteration of a loop
	// around the acquire, and Left the return of a literal at which it loses the handle.
	Lap  *ssa.BasicBlock
	Left *ssa.Return
}

// A Verdict says what has become of one obligation. See [Verdict.Answer].
type Verdict struct {
	Obligation
	Reports   []Report
	Undecided string // the reason
	// GaveUp says that it is undecided because a bound was reached.
	GaveUp  bool
	Assumed assumption.Set
	Usage   *Usage
}

// Answer returns the first of the four that applies.
func (v *Verdict) Answer() finding.Answer {
	switch {
	case len(v.Reports) > 0:
		return finding.Reported
	case v.Undecided != "":
		return finding.Undecided
	case v.Assumed.Excuses():
		return finding.Assumed
	}
	return finding.Released
}

func IsLeak(r Report) bool { return r.Check == finding.Leak || r.Check == finding.PanicLeak }

// Grounds returns the guesses that the answer rests on.
func (v *Verdict) Grounds() assumption.Set {
	switch v.Answer() {
	case finding.Reported:
		return v.Assumed & assumption.Suspecting
	case finding.Assumed:
		return v.Assumed &^ assumption.Suspecting
	}
	return 0
}
