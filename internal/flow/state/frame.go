package state

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// Point identifies the place in the code that s is at.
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
			h = hash.Mix(h, uint64(len(f.Defers)))
		}
	}
	return h
}

type Role uint8

const (
	Called    Role = iota
	Deferred       // run by the frame below as it leaves
	LoopBody       // the body of a range-over-func loop
	Goroutine      // started by a go statement, and run here as if at once
)

// A Frame is the function under analysis, or a literal that is being run in it.
type Frame struct {
	Body      *ir.Body
	Block     *ssa.BasicBlock
	Next      int
	Entering  bool // block is a loop header, and was reached from outside the loop
	Registers []Register
	Defers    []*Call
	Role      Role
	Caller    ssa.Instruction
	Bindings  []*term.Term
	Unwinding *Unwind
	Recovered bool
}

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

func (f *Frame) Lookup(v ssa.Value) *term.Term {
	for i := len(f.Registers) - 1; i >= 0; i-- {
		if f.Registers[i].Info.Value == v {
			return f.Registers[i].Term
		}
	}
	return nil
}

func (f *Frame) Set(v ssa.Value, t *term.Term) {
	if t.Type == nil && t.Kind != term.Constant {
		t.Type = v.Type()
	}
	if info := f.Body.Info(v); info.Used {
		f.Registers = append(f.Registers, Register{info, t})
	}
}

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

func (f *Frame) StartUnwinding(u *Unwind) {
	if f.Unwinding != nil && f.Unwinding.Way == summary.Goexits {
		return // recovering a later panic does not stop a Goexit
	}
	f.Unwinding, f.Recovered = u, false
}

// Written returns instr, or if the builder made it, the call in the source that led to it.
func (s *State) Written(instr ssa.Instruction) ssa.Instruction {
	for i := len(s.Frames) - 1; i > 0 && s.Frames[i].Body.Fn.Synthetic != "" && !ir.IsLoopBody(s.Frames[i].Body.Fn); i-- {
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
