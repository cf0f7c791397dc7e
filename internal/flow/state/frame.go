package state

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// A Role says how a call came to be made.
type Role uint8

// The roles.
const (
	Called    Role = iota // by a call expression
	Deferred              // run by the frame below as it leaves
	LoopBody              // the body of a range-over-func loop
	Goroutine             // started by a go statement, and run here as if at once
)

// A Frame is the function under analysis, or a literal that is being run in it.
type Frame struct {
	Body      *ir.Body
	Block     *ssa.BasicBlock
	Next      int  // the index in Block of the instruction to run next
	Entering  bool // Block is a loop header, and was reached from outside the loop
	Registers []Register
	Defers    []*Call // the last runs first
	Role      Role
	Caller    ssa.Instruction // in the frame below; nil in the first frame
	Bindings  []*term.Term    // the addresses of the variables that the literal captures
	Unwinding *Unwind         // the panic or Goexit for which it is running its deferred calls, or nil
	Recovered bool            // one of those calls has recovered the panic
}

// A Register holds the term that an SSA value has on this path.
type Register struct {
	Info *ir.ValueInfo
	Term *term.Term
}

// An Unwind is a panic or Goexit that starts at, or passes through, one instruction.
type Unwind struct {
	At    ssa.Instruction
	Way   summary.Way
	Cause summary.Panic
	Early bool // it came before the acquire
}

// Lookup returns the latest term of v, or nil if it has none or that was collected.
func (f *Frame) Lookup(v ssa.Value) *term.Term {
	for i := len(f.Registers) - 1; i >= 0; i-- {
		if f.Registers[i].Info.Value == v {
			return f.Registers[i].Term
		}
	}
	return nil
}

// Set gives v a term, which takes v's type if it has none yet. A value that nothing reads gets no register.
func (f *Frame) Set(v ssa.Value, t *term.Term) {
	if t.Type == nil && t.Kind != term.Constant {
		t.Type = v.Type()
	}
	if info := f.Body.Info(v); info.Used {
		f.Registers = append(f.Registers, Register{info, t})
	}
}

// IsPanicking reports whether a call that f has deferred would get a value from recover.
func (f *Frame) IsPanicking() bool {
	return f.Unwinding != nil && f.Unwinding.Way == summary.Panics && !f.Recovered
}

// isLeaving reports whether f is running its deferred calls.
func (f *Frame) isLeaving() bool {
	if f.Unwinding != nil {
		return true
	}
	switch f.Block.Instrs[min(f.Next, len(f.Block.Instrs)-1)].(type) {
	case *ssa.RunDefers, *ssa.Return:
		return true
	}
	return false
}

// StartUnwinding makes f leave by a panic or Goexit, in place of any earlier panic.
func (f *Frame) StartUnwinding(u *Unwind) {
	if f.Unwinding != nil && f.Unwinding.Way == summary.Goexits {
		return // recovering a later panic does not stop a Goexit
	}
	f.Unwinding, f.Recovered = u, false
}

// Top returns the frame that is running. The pointer is good until a frame is pushed.
func (s *State) Top() *Frame { return &s.Frames[len(s.Frames)-1] }

// Current returns the instruction that the top frame is running.
func (s *State) Current() ssa.Instruction {
	f := s.Top()
	if f.Unwinding != nil {
		return f.Unwinding.At
	}
	return f.Block.Instrs[max(f.Next-1, 0)]
}

// Point hashes the place in the code that s is at, in all its frames. Only states at one point are merged.
func (s *State) Point() uint64 {
	var h uint64
	for i := range s.Frames {
		f := &s.Frames[i]
		if f.Unwinding != nil {
			h = hash.Mix(h, f.Body.ID+1)
		} else {
			h = hash.Mix(hash.Mix(h, f.Body.ID), uint64(f.Block.Index)<<24|uint64(f.Next))
		}
		if f.isLeaving() {
			h = hash.Mix(h, uint64(len(f.Defers))) // each deferred call is a point of its own
		}
	}
	return h
}

// Written returns instr, or if it is in a function that the builder made, such as
// the wrapper of a promoted method, the call in the source that led to it.
func (s *State) Written(instr ssa.Instruction) ssa.Instruction {
	for i := len(s.Frames) - 1; i > 0; i-- {
		if fn := s.Frames[i].Body.Fn; ir.IsWritten(fn) || ir.IsLoopBody(fn) {
			break
		}
		instr = s.Frames[i].Caller
	}
	return instr
}

// Outermost returns instr, or if that is in a literal, the instruction of the function itself that runs the literal.
func (s *State) Outermost(instr ssa.Instruction) ssa.Instruction {
	if len(s.Frames) > 1 {
		return s.Frames[1].Caller
	}
	return instr
}
