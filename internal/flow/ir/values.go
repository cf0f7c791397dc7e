package ir

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/hash"
)

// Referrers returns the instructions that use v. It is nil for a constant, a global or a declared function, which keep no list.
func Referrers(v ssa.Value) []ssa.Instruction {
	if uses := v.Referrers(); uses != nil {
		return *uses
	}
	return nil
}

// IsAlloc reports whether v is the address of a variable or an object that its function makes.
func IsAlloc(v ssa.Value) bool {
	_, ok := v.(*ssa.Alloc)
	return ok
}

// IsConstant reports whether v is a constant. It is false for a nil v.
func IsConstant(v ssa.Value) bool {
	_, ok := v.(*ssa.Const)
	return ok
}

// IsZeroConstant reports whether v is a constant that stands for "nothing": a zero value, or the -1 of "return -1, err".
func IsZeroConstant(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	if !ok || c.Value == nil {
		return ok
	}
	switch c.Value.ExactString() {
	case "0", "-1", "false", `""`:
		return true
	}
	return false
}

// PlaceKey identifies an instruction, which need not have a position.
func PlaceKey(instr ssa.Instruction) uint64 {
	return hash.Mix(hash.Mix(uint64(instr.Parent().Pos()), uint64(instr.Block().Index)), uint64(instr.Pos()))
}
