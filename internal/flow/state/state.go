package state

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
)

// A State is all that is known at one point of one path. It is never widened:
// where two paths merge, one state goes on for both.
type State struct {
	Frames      []Frame // the function under analysis first
	Memory      []Cell
	Constraints []Constraint // the oldest first
	Shared      []*term.Term // local objects that code out of sight can reach
	Volatile    []*term.Term // variables that code out of sight assigns, perhaps during any later call
	Balances    []Balance
	PureResults []PureResult
	Ob          Obligation

	Panicked   *Unwind // the first panic or Goexit on the path; one before the acquire gives way to a later one
	FailedTest bool    // it has made a call that fails a test, such as t.Fatal
	Unresolved bool    // it has made a call that cannot be resolved
	Forked     bool    // a call has split the path since the last merge
	Queued     bool    // it waits in a work list
	Pending    bool    // it has yet to be compared with the other states at its point
	Collected  int     // its size after the last collection
	Length     int     // of the path, in instructions
	LockedAt   int     // the length at which it last took a lock, or 0
	SafeSince  int     // the length at which it could no longer leak, or 0
	Trace      *Trace
	Route      Route

	// Doubts lists the conditions that the path contradicts. They were let
	// through because a state that was merged away may have satisfied them.
	Doubts []ssa.Value

	searches *uint32 // counts the searches for the handle; all the states of a run share one
	terms    *term.Table
	pool     *Pool
}

// Size counts what makes s costly to copy and compare: its constraints, its cells and the top frame's registers.
func (s *State) Size() int { return len(s.Constraints) + len(s.Memory) + len(s.Top().Registers) }

// A Trace lists the events of a path, last first. It never changes, so paths share what came before they parted.
type Trace struct {
	verdict.Event
	previous *Trace
}

// Note adds an event to the path, unless the acquire is yet to come.
func (s *State) Note(e verdict.Event) {
	if s.Ob.Handle != nil {
		s.Trace = &Trace{e, s.Trace}
	}
}

// Events returns the events in the order in which they happened. A nil trace has none.
func (t *Trace) Events() []verdict.Event {
	var events []verdict.Event
	for ; t != nil; t = t.previous {
		events = append(events, t.Event)
	}
	slices.Reverse(events)
	return events
}
