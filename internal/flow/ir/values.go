package ir

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/hash"
)

// IsOnlyCompared reports whether a computed value goes nowhere but into comparisons, so that it cannot grow in a loop.
func IsOnlyCompared(v ssa.Value, depth int) bool {
	return depth < 3 && !slices.ContainsFunc(Referrers(v), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.BinOp:
			return !IsComparison(use.Op) && !IsOnlyCompared(use, depth+1)
		case *ssa.Convert:
			return !IsOnlyCompared(use, depth+1)
		}
		return true
	})
}

// WholeOf returns the value of which v is a field or an element, at any depth.
func WholeOf(v ssa.Value) ssa.Value {
	for {
		switch part := v.(type) {
		case *ssa.UnOp:
			v = part.X
		case *ssa.FieldAddr:
			v = part.X
		case *ssa.Field:
			v = part.X
		case *ssa.IndexAddr:
			v = part.X
		default:
			return v
		}
	}
}

// SameLoad reports whether a and b are one value, or loads of the same variable or field.
func SameLoad(a, b ssa.Value) bool {
	x, ok := a.(*ssa.UnOp)
	y, ok2 := b.(*ssa.UnOp)
	return a == b || ok && ok2 && (x.X == y.X || ValueName(x) != "" && ValueName(x) == ValueName(y))
}

func Referrers(v ssa.Value) []ssa.Instruction {
	if uses := v.Referrers(); uses != nil {
		return *uses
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

func AppendNew[T comparable](list []T, v T) []T {
	if slices.Contains(list, v) {
		return list
	}
	return append(list, v)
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

func IsZeroConstant(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	if !ok || c.Value == nil {
		return ok
	}
	text := c.Value.ExactString()
	return text == "0" || text == "-1" || text == "false" || text == `""`
}

var Negated = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ,
	token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
}

func IsComparison(op token.Token) bool {
	switch op {
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		return true
	}
	return false
}

func IsWithin(fn, outer *ssa.Function) bool {
	for ; fn != nil; fn = fn.Parent() {
		if fn == outer {
			return true
		}
	}
	return false
}

func IsConstant(v ssa.Value) bool {
	_, ok := v.(*ssa.Const)
	return ok
}

func IsAlloc(v ssa.Value) bool {
	_, ok := v.(*ssa.Alloc)
	return ok
}

// PlaceKey identifies an instruction, which need not have a position.
func PlaceKey(instr ssa.Instruction) uint64 {
	return hash.Mix(hash.Mix(uint64(instr.Parent().Pos()), uint64(instr.Block().Index)), uint64(instr.Pos()))
}

func ValueName(v ssa.Value) string {
	for {
		switch inner := v.(type) {
		case *ssa.UnOp:
			v = inner.X
		case *ssa.IndexAddr:
			v = inner.X
		case *ssa.Field:
			return StructField(inner.X.Type(), inner.Field).Name()
		default:
			name, _ := LocationName(v)
			return name
		}
	}
}

func Returns(fn *ssa.Function) []*ssa.Return {
	var all []*ssa.Return
	for _, b := range fn.Blocks {
		if ret, ok := b.Instrs[len(b.Instrs)-1].(*ssa.Return); ok {
			all = append(all, ret)
		}
	}
	return all
}

func IsBuiltin(c *ssa.CallCommon, name string) bool {
	b, ok := c.Value.(*ssa.Builtin)
	return ok && b.Name() == name
}

func ConstantIndex(address ssa.Value) (int64, bool) {
	if element, ok := address.(*ssa.IndexAddr); ok {
		if index, ok := element.Index.(*ssa.Const); ok && index.Value != nil {
			return index.Int64(), true
		}
	}
	return 0, false
}

func FirstOf(values []ssa.Value) ssa.Value {
	if len(values) == 0 {
		return nil
	}
	return values[0]
}

func IsCallResult(v ssa.Value) bool {
	if part, ok := v.(*ssa.Extract); ok {
		v = part.Tuple
	}
	_, ok := v.(*ssa.Call)
	return ok
}

// TestsSharedMemory reports whether a condition tests a global, or a field behind a pointer that the function did not make.
func TestsSharedMemory(cond ssa.Value) bool {
	switch v := cond.(type) {
	case *ssa.BinOp:
		return IsConstant(v.Y) && TestsSharedMemory(v.X)
	case *ssa.UnOp:
		if v.Op != token.MUL {
			return TestsSharedMemory(v.X)
		}
		_, isNamed := LocationName(v.X)
		return isNamed && !IsAlloc(WholeOf(v))
	}
	return false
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

// IsOnlyOrdered reports whether all that is done with v is to ask whether it is less or greater than something.
func IsOnlyOrdered(v ssa.Value) bool {
	return !slices.ContainsFunc(Referrers(v), func(use ssa.Instruction) bool {
		test, ok := use.(*ssa.BinOp)
		return !ok || !IsComparison(test.Op) || test.Op == token.EQL || test.Op == token.NEQ
	})
}
