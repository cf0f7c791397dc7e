package ir

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// IsBuiltin reports whether c calls the built-in function of that name.
func IsBuiltin(c *ssa.CallCommon, name string) bool {
	b, ok := c.Value.(*ssa.Builtin)
	return ok && b.Name() == name
}

// ReceiverOf returns the value whose method a call calls, or nil.
func ReceiverOf(call *ssa.CallCommon) ssa.Value {
	switch {
	case call.IsInvoke():
		return call.Value
	case call.Signature().Recv() != nil && len(call.Args) > 0:
		return call.Args[0]
	}
	return nil
}

// Unconverted returns a function as it was before its conversion to a named type.
func Unconverted(v ssa.Value) ssa.Value {
	if converted, ok := v.(*ssa.ChangeType); ok {
		return converted.X
	}
	return v
}

// Returns lists the returns of fn. If it defers, that includes the one of the Recover block, which no statement stands for.
func Returns(fn *ssa.Function) []*ssa.Return {
	var all []*ssa.Return
	for _, b := range fn.Blocks {
		if ret, ok := b.Instrs[len(b.Instrs)-1].(*ssa.Return); ok {
			all = append(all, ret)
		}
	}
	return all
}

// Returned returns operand i of a return statement. In a function that defers,
// it is stored in a variable first.
func Returned(ret *ssa.Return, i int) ssa.Value {
	v := ret.Results[i]
	for _, instr := range slices.Backward(ret.Block().Instrs) {
		load, isLoad := v.(*ssa.UnOp)
		if store, ok := instr.(*ssa.Store); ok && isLoad && store.Addr == load.X {
			v = store.Val
		}
	}
	return v
}

// CallersOnlyCall reports whether fn has callers in the package, and they do nothing with its first result but call some of its methods.
func (p *Program) CallersOnlyCall(fn *ssa.Function, isAllowed func(method string) bool) bool {
	var isHarmless func(use ssa.Instruction) bool
	isHarmless = func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.Extract:
			return use.Index > 0 || all(Referrers(use), isHarmless)
		case ssa.CallInstruction:
			callee := use.Common().StaticCallee()
			return callee != nil && callee.Signature.Recv() != nil && isAllowed(callee.Name())
		}
		return false
	}
	return len(p.Callers[fn]) > 0 && all(p.Callers[fn], func(at ssa.CallInstruction) bool {
		return at.Value() == nil || all(Referrers(at.Value()), isHarmless)
	})
}

func all[T any](values []T, test func(T) bool) bool {
	return !slices.ContainsFunc(values, func(v T) bool { return !test(v) })
}

// CallersExpect reports whether the error of a return is a variable of some package, with which a caller compares it.
// Such a sentinel may only say how the function has succeeded.
func (p *Program) CallersExpect(ret *ssa.Return) bool {
	sentinelOf := func(v ssa.Value) *ssa.Global {
		load, _ := v.(*ssa.UnOp)
		if load == nil {
			return nil
		}
		global, _ := load.X.(*ssa.Global)
		return global
	}
	sentinel := sentinelOf(Returned(ret, len(ret.Results)-1))
	return sentinel != nil && slices.ContainsFunc(p.Callers[ret.Parent()], func(at ssa.CallInstruction) bool {
		return slices.ContainsFunc(at.Block().Instrs, func(instr ssa.Instruction) bool {
			test, ok := instr.(*ssa.BinOp)
			return ok && CallOf(test.X) == at && sentinelOf(test.Y) == sentinel
		})
	})
}
