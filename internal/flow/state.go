package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// A state is all that is known at one point of one path. It is never widened:
// where two paths merge, one state goes on for both.
type state struct {
	frames   []frame
	memory   []cell
	facts    []fact
	shared   []*term // local objects that code out of sight can reach
	volatile []*term // variables that code out of sight assigns
	balances []balance
	answers  []answer
	ob       obligation

	searches   *uint32 // counts the searches for the handle in the whole run
	panicked   *unwind // the first panic or Goexit on the path
	failedTest bool
	forked     bool // a call has split the path since the last merge
	pending    bool // it has yet to be compared with the other states at its point
	collected  int  // its size after the last collection
	length     int  // of the path, in instructions
	safeSince  int  // the length at which it could no longer leak, or 0
	trace      *trace
	route      route

	// doubts lists the conditions that the path contradicts. They were let
	// through because a state that was merged away may have satisfied them.
	doubts []ssa.Value
}

// A cell holds the content of the object that a pointer refers to.
type cell struct{ object, content *term }

type fact struct {
	of *term
	in summary.Range
}

// A balance counts the acquires less the releases of a handle that is not the tracked one.
type balance struct {
	handle *term
	named  *term // as the acquire named it
	name   string
	pair   string
	count  int
	opened bool // the first operation was an acquire
}

type role uint8

const (
	called    role = iota
	deferred       // run by the frame below as it leaves
	loopBody       // the body of a range-over-func loop
	goroutine      // started by a go statement, and run here as if at once
)

// A frame is the function under analysis, or a literal that is being run in it.
type frame struct {
	body      *body
	block     *ssa.BasicBlock
	next      int
	entering  bool // block is a loop header, and was reached from outside the loop
	registers []register
	defers    []*call
	role      role
	caller    ssa.Instruction
	bindings  []*term
	unwinding *unwind
	recovered bool
}

type register struct {
	info *valueInfo
	term *term
}

// An unwind is a panic or Goexit that starts at, or passes through, one instruction.
type unwind struct {
	at    ssa.Instruction
	way   summary.Way
	cause summary.Panic
	early bool // it came before the acquire
}

// A trace lists the events of a path, last first.
type trace struct {
	Event
	previous *trace
}

func (s *state) clone() *state {
	c := *s
	c.frames = slices.Clone(s.frames)
	for i := range c.frames {
		f := &c.frames[i]
		f.registers = append(make([]register, 0, len(f.registers)+4), f.registers...)
		f.defers = slices.Clip(f.defers)
	}
	c.memory = slices.Clone(s.memory)
	c.facts = append(make([]fact, 0, len(s.facts)+2), s.facts...)
	c.balances = slices.Clone(s.balances)
	c.shared = slices.Clip(s.shared)
	c.volatile = slices.Clip(s.volatile)
	c.doubts = slices.Clip(s.doubts)
	return &c
}

func (s *state) top() *frame { return &s.frames[len(s.frames)-1] }

// note adds an event to the path once the handle is held.
func (s *state) note(e Event) {
	if s.ob.handle != nil {
		s.trace = &trace{e, s.trace}
	}
}

func (t *trace) events() []Event {
	var events []Event
	for ; t != nil; t = t.previous {
		events = append(events, t.Event)
	}
	slices.Reverse(events)
	return events
}

func (f *frame) lookup(v ssa.Value) *term {
	for i := len(f.registers) - 1; i >= 0; i-- {
		if f.registers[i].info.value == v {
			return f.registers[i].term
		}
	}
	return nil
}

func (f *frame) set(v ssa.Value, t *term) {
	if t.typ == nil && t.kind != constant {
		t.typ = v.Type()
	}
	if info := f.body.info(v); info.used {
		f.registers = append(f.registers, register{info, t})
	}
}

// current returns the instruction that the top frame is running.
func (s *state) current() ssa.Instruction {
	f := s.top()
	if f.unwinding != nil {
		return f.unwinding.at
	}
	return f.block.Instrs[max(f.next-1, 0)]
}
