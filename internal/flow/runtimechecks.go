package flow

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// runtimePanic forks the path on which a check that the compiler adds to instr fails.
func (r *run) runtimePanic(s *state, instr ssa.Instruction) {
	if r.level == rules.All && instr.Pos().IsValid() && r.canUnwind(s) && r.canFail(s, instr) {
		r.startUnwinding(s.clone(), instr, summary.Panics, r.cause(instr, summary.Runtime))
	}
}

func (r *run) canFail(s *state, instr ssa.Instruction) bool {
	canBeZero := func(v ssa.Value) bool {
		t := r.value(s, v)
		return s.admits(t, isFalse) && (t.place == nil || t.place.Root == summary.Param)
	}
	outOfRange := func(x, index ssa.Value) bool {
		_, isArray := pointee(x.Type()).Underlying().(*types.Array)
		_, isConst := index.(*ssa.Const)
		within := r.compare(token.LSS, r.value(s, index), r.lengthOf(r.value(s, x)))
		return (!isArray || !isConst) && (s.admits(within, isFalse) || s.rangeOf(r.value(s, index)).Lo < 0)
	}
	switch instr := instr.(type) {
	case *ssa.IndexAddr:
		return outOfRange(instr.X, instr.Index)
	case *ssa.Index:
		return outOfRange(instr.X, instr.Index)
	case *ssa.Slice:
		return instr.Low != nil || instr.High != nil
	case *ssa.FieldAddr:
		return canBeZero(instr.X)
	case *ssa.UnOp:
		return instr.Op == token.MUL && canBeZero(instr.X)
	case *ssa.Store:
		return canBeZero(instr.Addr)
	case *ssa.MapUpdate:
		return canBeZero(instr.Map)
	case *ssa.BinOp:
		return (instr.Op == token.QUO || instr.Op == token.REM) && isInteger(instr.Type()) && canBeZero(instr.Y)
	case *ssa.MakeSlice:
		return s.rangeOf(r.value(s, instr.Len)).Lo < 0
	case *ssa.Call:
		return isBuiltin(&instr.Call, "close")
	case *ssa.Send, *ssa.SliceToArrayPointer:
		return true
	}
	return false
}
