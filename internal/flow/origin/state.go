package origin

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
)

// This file has the two kinds of private state that users control all the same: what they can use up, and what they can switch.

// Exhausted returns the private stock that a condition finds used up, or nil. That is a variable which the function
// compares, and itself draws on:
//
//	if n > d.free { panic(errFull) }
//	d.free -= n
func (x *Index) Exhausted(cond ssa.Value) types.Object {
	test, ok := cond.(*ssa.BinOp)
	if !ok || !ir.IsComparison(test.Op) || !ir.IsInteger(test.X.Type()) {
		return nil
	}
	for i, side := range []ssa.Value{test.X, test.Y} {
		other := []ssa.Value{test.Y, test.X}[i]
		if variable := quantityOf(side); variable != nil && !variable.Exported() && x.drawsOn(test, variable, other) {
			return variable
		}
	}
	return nil
}

// quantityOf returns the field or global whose value, length or sum with something v is, or nil.
func quantityOf(v ssa.Value) types.Object {
	switch v := v.(type) {
	case *ssa.UnOp:
		return variableOf(v.X)
	case *ssa.Convert:
		return quantityOf(v.X)
	case *ssa.BinOp:
		if v.Op == token.ADD || v.Op == token.SUB {
			return quantityOf(v.X)
		}
	case *ssa.Call:
		if ir.IsBuiltin(&v.Call, "len") {
			return quantityOf(v.Call.Args[0])
		}
		if isAtomicAdd(v) {
			return variableOf(v.Call.Args[0])
		}
	}
	return nil
}

func isAtomicAdd(call *ssa.Call) bool {
	fn := call.Call.StaticCallee()
	return fn != nil && fn.Pkg != nil && fn.Pkg.Pkg.Path() == "sync/atomic" && strings.HasPrefix(fn.Name(), "Add")
}

// drawsOn reports whether the function of a test moves a variable towards the limit that it is compared with.
// A count that goes up and down from zero is no stock: its check finds a release too many.
func (x *Index) drawsOn(test *ssa.BinOp, variable types.Object, limit ssa.Value) bool {
	isCapacity := !isSmall(limit) && test.Op != token.NEQ
	for instr := range ir.Instructions(test.Parent()) {
		switch instr := instr.(type) {
		case *ssa.Call:
			if isAtomicAdd(instr) && variableOf(instr.Call.Args[0]) == variable {
				return isCapacity
			}
		case *ssa.Store:
			if variableOf(instr.Addr) != variable {
				continue
			}
			switch next := instr.Val.(type) {
			case *ssa.Slice:
				return test.Op != token.NEQ && quantityOf(next.X) == variable && !ir.IsZeroConstant(next.High)
			case *ssa.Call:
				return isCapacity && ir.IsBuiltin(&next.Call, "append")
			case *ssa.BinOp:
				isFilled := slices.ContainsFunc(x.storedIn(variable), func(v ssa.Value) bool { return !isSmall(v) && quantityOf(v) != variable })
				return quantityOf(next) == variable && (next.Op == token.ADD && isCapacity || next.Op == token.SUB && isFilled)
			}
		}
	}
	return false
}

// isSmall reports whether v is a constant of at most 1.
func isSmall(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && ir.IsInteger(c.Type()) && c.Value != nil && constant.Compare(c.Value, token.LEQ, constant.MakeInt64(1))
}

// Switched returns the private flag that a condition is, if an exported function leaves that set, or else nil. It returns the flag's holder too.
func (x *Index) Switched(cond ssa.Value) (flag types.Object, holder ssa.Value) {
	load, ok := cond.(*ssa.UnOp)
	if !ok || variableOf(load.X) == nil || !x.ir.IsSetByExported(load) {
		return nil, nil
	}
	flag = variableOf(load.X)
	if field, ok := load.X.(*ssa.FieldAddr); ok {
		holder = field.X
	}
	return flag, holder
}

// IsAssignedAnArgument reports whether some function copies a parameter to one of the variables, in an object that it did not make.
func (x *Index) IsAssignedAnArgument(variables []types.Object) bool {
	return slices.ContainsFunc(variables, func(variable types.Object) bool {
		field, _ := variable.(*types.Var)
		return x.ir.IsAssigned(field, "") && slices.ContainsFunc(x.storedIn(variable), func(v ssa.Value) bool { return !isNoParameter(v) })
	})
}

// AssignedArguments returns the parameters that a function copies to the fields with some names.
func (x *Index) AssignedArguments(fn *ssa.Function, names []string) []ssa.Value {
	var params []ssa.Value
	for _, name := range names {
		params = append(params, x.ir.Family(fn).Named[name]...)
	}
	return slices.DeleteFunc(params, isNoParameter)
}

// AsksFirst reports whether the way to a call depends on one of the variables with some names, or on a method of its receiver.
func (x *Index) AsksFirst(at ssa.CallInstruction, names []string) bool {
	recv, conditions := ir.ReceiverOf(at.Common()), ir.Deciding(at.Block())
	if header := x.ir.LoopAround(at, ir.AnyLoop); header != nil {
		conditions = append(conditions, ir.Controlling(at.Block())...)
	}
	asksReceiver := func(cond ssa.Value) bool {
		if test, ok := cond.(*ssa.BinOp); ok {
			cond = test.X
		}
		call := ir.CallOf(cond)
		return call != nil && recv != nil && ir.ReceiverOf(&call.Call) != nil && ir.LoadOf(ir.ReceiverOf(&call.Call)) == ir.LoadOf(recv)
	}
	return slices.ContainsFunc(conditions, asksReceiver) ||
		slices.ContainsFunc(x.Trace(at.Parent(), conditions, false).Private, func(v types.Object) bool { return slices.Contains(names, v.Name()) })
}
