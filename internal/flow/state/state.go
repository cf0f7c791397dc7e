package state

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
)

// A State is all that is known at one point of one path. It is never widened:
// where two paths merge, one state goes on for both.
type State struct {
	Frames      []Frame
	Memory      []Cell
	Constraints []Constraint
	Shared      []*term.Term // local objects that code out of sight can reach
	Volatile    []*term.Term // variables that code out of sight assigns
	Balances    []Balance
	PureResults []PureResult
	Ob          Obligation

	Searches   *uint32 // counts the searches for the handle in the whole run
	Panicked   *Unwind // the first panic or Goexit on the path
	FailedTest bool
	Unresolved bool // it has made a call that cannot be resolved
	Forked     bool // a call has split the path since the last merge
	Pending    bool // it has yet to be compared with the other states at its point
	Collected  int  // its size after the last collection
	Length     int  // of the path, in instructions
	LockedAt   int  // the length at which it last took a lock
	SafeSince  int  // the length at which it could no longer leak, or 0
	Trace      *Trace
	Route      Route

	// Doubts lists the conditions that the path contradicts. They were let
	// through because a state that was merged away may have satisfied them.
	Doubts []ssa.Value
}

// A Cell holds the content of the object that a pointer refers to.
type Cell struct{ Object, Content *term.Term }

type Constraint struct {
	Of    *term.Term
	In    summary.Range
	Since int // the length of the path when it was first made
}

// A Balance counts the acquires less the releases of a handle that is not the tracked one.
type Balance struct {
	Handle *term.Term
	Named  *term.Term // as the acquire named it
	Name   string
	Pair   string
	Count  int
	opened bool // the first operation was an acquire
}

// A Trace lists the events of a path, last first.
type Trace struct {
	verdict.Event
	previous *Trace
}

func (s *State) Clone() *State {
	c := *s
	c.Frames = slices.Clone(s.Frames)
	for i := range c.Frames {
		f := &c.Frames[i]
		f.Registers = append(make([]Register, 0, len(f.Registers)+4), f.Registers...)
		f.Defers = slices.Clip(f.Defers)
	}
	c.Memory = slices.Clone(s.Memory)
	c.Constraints = append(make([]Constraint, 0, len(s.Constraints)+2), s.Constraints...)
	c.Balances = slices.Clone(s.Balances)
	c.Shared = slices.Clip(s.Shared)
	c.Volatile = slices.Clip(s.Volatile)
	c.Doubts = slices.Clip(s.Doubts)
	return &c
}

func (s *State) Top() *Frame { return &s.Frames[len(s.Frames)-1] }

// Note adds an event to the path once the handle is held.
func (s *State) Note(e verdict.Event) {
	if s.Ob.Handle != nil {
		s.Trace = &Trace{e, s.Trace}
	}
}

func (t *Trace) Events() []verdict.Event {
	var events []verdict.Event
	for ; t != nil; t = t.previous {
		events = append(events, t.Event)
	}
	slices.Reverse(events)
	return events
}

// Current returns the instruction that the top frame is running.
func (s *State) Current() ssa.Instruction {
	f := s.Top()
	if f.Unwinding != nil {
		return f.Unwinding.At
	}
	return f.Block.Instrs[max(f.Next-1, 0)]
}
