package owner

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
)

// maxRefusers bounds the calls through which an error is followed. Past it the error is taken for a refusal.
const maxRefusers = 3

// CanRefuse reports whether a method calls a function of the package, other than a method of one of its fields,
// that can give an error of its own, as for "already closed". Other errors come of work that has failed.
func (o *Owners) CanRefuse(call *ssa.Call) bool { return o.canRefuse(call, 0) }

func (o *Owners) canRefuse(call *ssa.Call, depth int) bool {
	c := o.Model.StaticCallee(&call.Call)
	if recv := ir.ReceiverOf(&call.Call); c == nil || c.Fn == nil || recv != nil && ir.ValueName(recv) != "" {
		return false
	}
	i := ir.ErrorIndex(c.Sig)
	return i < 0 || depth > maxRefusers || slices.ContainsFunc(ir.Returns(c.Fn), func(ret *ssa.Return) bool {
		switch v := ir.Returned(ret, i).(type) {
		case *ssa.UnOp:
			return !ir.IsAlloc(v.X) // a sentinel, or an error that the owner has kept
		case *ssa.MakeInterface:
			return !followsFailure(ret)
		case *ssa.Call, *ssa.Extract:
			inner := ir.CallOf(v)
			return inner == nil || isMadeOfText(inner) && !followsFailure(ret) || o.canRefuse(inner, depth+1)
		}
		return false
	})
}

// followsFailure reports whether a return comes straight after the test of an error.
func followsFailure(ret *ssa.Return) bool {
	return slices.ContainsFunc(ret.Block().Preds, func(b *ssa.BasicBlock) bool {
		test, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If)
		return ok && ir.TestedError(test.Cond) != nil
	})
}

func isMadeOfText(call *ssa.Call) bool {
	return len(call.Call.Args) > 0 && ir.IsConstant(call.Call.Args[0])
}
