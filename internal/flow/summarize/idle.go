package summarize

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// isIdle reports whether a run could add nothing to what the first pass says of fn: it touches no handle, has no panic
// that counts, and no result that tells a caller which way it took. Most code that only computes is like that.
func (z *Summarizer) isIdle(fn *ssa.Function) bool {
	level := z.SummaryLevel()
	countsRuntimeChecks := level == rules.All || level > rules.None && z.Origins.ServesRequests()
	if countsRuntimeChecks || z.First.Of(fn).Moves != 0 || len(fn.FreeVars) > 0 || len(ir.Returns(fn)) == 0 {
		return false
	}
	for instr := range ir.Instructions(fn) {
		if !z.isIdleStep(instr) {
			return false
		}
	}
	return true
}

func (z *Summarizer) isIdleStep(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.BinOp, *ssa.ChangeType, *ssa.Field, *ssa.FieldAddr, *ssa.Index, *ssa.IndexAddr, *ssa.Slice, *ssa.SliceToArrayPointer, *ssa.Lookup,
		*ssa.Range, *ssa.Next, *ssa.Extract, *ssa.Phi, *ssa.If, *ssa.Jump, *ssa.Alloc, *ssa.MakeSlice, *ssa.MakeMap, *ssa.MakeInterface:
		return true
	case *ssa.Convert:
		return !ir.IsKind(instr.Type(), types.UnsafePointer)
	case *ssa.UnOp:
		return instr.Op != token.ARROW
	case *ssa.Store:
		return !ir.CanHold(instr.Val.Type(), false)
	case *ssa.Return:
		return !slices.ContainsFunc(instr.Results, canTell)
	case *ssa.Call:
		return z.isIdleCall(&instr.Call)
	}
	return false
}

// canTell reports whether a summary could say something of a result: that it is a constant, an input or a new object.
func canTell(result ssa.Value) bool {
	t := result.Type()
	if ir.BasicInfo(t)&(types.IsFloat|types.IsComplex) != 0 {
		return false
	}
	operation, isComputed := result.(*ssa.BinOp)
	return !isComputed || ir.IsBool(t) || ir.IsKind(t, types.Uintptr) || operation.Op == token.ADD && ir.IsConstant(operation.Y)
}

func (z *Summarizer) isIdleCall(call *ssa.CallCommon) bool {
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		switch builtin.Name() {
		case "len", "cap", "min", "max", "clear", "real", "imag", "complex":
			return true
		case "copy", "append":
			return ir.IsBytes(call.Args[0].Type())
		}
		return false
	}
	c := z.Model.StaticCallee(call)
	if c == nil || c.Obj == nil || c.Abstract || c.CName != "" || len(c.Ops) > 0 || c.Func != nil || z.Model.Rules.IsReleaseMethod(c.Method) {
		return false
	}
	sum := z.Model.SummaryOf(c)
	mayNotReturn := func(e summary.Exit) bool { return e.Way != summary.Returns || e.FailsTest }
	return len(sum.Subjects)+len(sum.Locks) == 0 && sum.Assumed == 0 && !slices.ContainsFunc(sum.Exits, mayNotReturn)
}
