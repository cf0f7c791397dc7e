package follow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/rules"
)

// mayRepeat reports whether c does no harm as a second release.
func (f *follower) mayRepeat(c *state.Call) bool {
	if f.site.Pair.RepeatsFrom(f.site.Origin()) {
		return true
	}
	// A writer that is closed again repeats its trailer. That is lost on a local buffer as the function returns:
	//
	//	z := zlib.NewWriter(&buf)
	//	defer z.Close()
	//	z.Close()
	//	return buf.Bytes()
	_, isDeferred := c.Instr.(*ssa.Defer)
	return isDeferred && f.site.Pair.Owed == rules.OnSuccess && writesToLocal(f.site.Instr)
}

// writesToLocal reports whether an acquire is given a variable that ends with the function.
func writesToLocal(acquire ssa.Instruction) bool {
	call, ok := acquire.(*ssa.Call)
	return ok && slices.ContainsFunc(call.Call.Args, func(arg ssa.Value) bool {
		sink, ok := arg.(*ssa.MakeInterface)
		return ok && ir.IsAlloc(sink.X) && !outlives(sink.X, call, true)
	})
}

// outlives reports whether v is stored, returned or sent, apart from what the acquire
// does with it. If wrapped is set, what a call makes of v counts too, such as a request.
func outlives(v ssa.Value, acquire *ssa.Call, wrapped bool) bool {
	return slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.MakeInterface:
			return outlives(use, acquire, wrapped)
		case *ssa.Extract:
			return !ir.IsError(use.Type()) && outlives(use, acquire, wrapped)
		case *ssa.Call:
			isReceiver := use.Call.Signature().Recv() != nil && len(use.Call.Args) > 0 && use.Call.Args[0] == v
			mayWrap := use != acquire && !isReceiver && !ir.IsError(use.Type())
			return wrapped && mayWrap && outlives(use, acquire, false)
		case *ssa.FieldAddr:
			return wrapped // a struct that the function fills in may pass on what it is written
		case *ssa.DebugRef, *ssa.BinOp:
			return false
		}
		return true
	})
}
