package gocode

import (
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
)

// instructions yields those of fn, without its literals.
func instructions(fn *ssa.Function) iter.Seq[ssa.Instruction] {
	return func(yield func(ssa.Instruction) bool) {
		for _, b := range fn.Blocks {
			for _, instr := range b.Instrs {
				if !yield(instr) {
					return
				}
			}
		}
	}
}

// calleeOf returns the function or method, perhaps of an interface, that the text of a call names, or nil.
func calleeOf(call *ssa.CallCommon) *types.Func {
	if call.IsInvoke() {
		return call.Method.Origin()
	}
	if fn := call.StaticCallee(); fn != nil {
		return objectOf(fn)
	}
	return nil
}

func objectOf(fn *ssa.Function) *types.Func {
	if obj, ok := fn.Object().(*types.Func); ok {
		return obj.Origin()
	}
	return nil
}

// bodyOf returns the function of the package that a call runs, or nil.
func (in *reader) bodyOf(call *ssa.CallCommon) *ssa.Function {
	if fn := call.StaticCallee(); fn != nil && fn.Parent() != nil {
		return fn
	}
	if callee := calleeOf(call); callee != nil && !call.IsInvoke() {
		return in.declared(callee)
	}
	return nil
}

// declared returns the body of a function that is written in the package, or nil.
func (in *reader) declared(obj *types.Func) *ssa.Function {
	if obj.Pkg() != in.SSA.Pkg || cgo.Name(obj.Name()) != "" || cgo.IsGlue(obj.Name()) {
		return nil
	}
	if fn := in.SSA.Prog.FuncValue(obj); fn != nil && len(fn.Blocks) > 0 {
		return fn
	}
	return nil
}

// operands returns what a call is given, the receiver first.
func operands(call *ssa.CallCommon) []ssa.Value {
	if call.IsInvoke() {
		return append([]ssa.Value{call.Value}, call.Args...)
	}
	if made, ok := call.Value.(*ssa.MakeClosure); ok && made.Fn.(*ssa.Function).Parent() == nil {
		return slices.Concat(made.Bindings, call.Args) // a method value
	}
	return call.Args
}

func referrers(v ssa.Value) []ssa.Instruction {
	if uses := v.Referrers(); uses != nil {
		return *uses
	}
	return nil
}

// unconverted returns v as it was before any conversions and assertions.
func unconverted(v ssa.Value) ssa.Value {
	for {
		switch inner := v.(type) {
		case *ssa.MakeInterface:
			v = inner.X
		case *ssa.ChangeInterface:
			v = inner.X
		case *ssa.ChangeType:
			v = inner.X
		case *ssa.Convert:
			v = inner.X
		case *ssa.TypeAssert:
			v = inner.X
		case *ssa.Extract:
			assertion, ok := inner.Tuple.(*ssa.TypeAssert)
			if !ok {
				return v
			}
			v = assertion.X
		default:
			return v
		}
	}
}

// variable returns the local variable whose address v is, also from inside a literal, or nil.
func (in *reader) variable(v ssa.Value) *ssa.Alloc {
	for {
		free, ok := v.(*ssa.FreeVar)
		if !ok {
			alloc, _ := v.(*ssa.Alloc)
			return alloc
		}
		v = in.bindings[free]
	}
}

// assigned returns the values, other than constants, that are stored in a variable.
func assigned(variable ssa.Value) []ssa.Value {
	var values []ssa.Value
	for _, use := range referrers(variable) {
		switch use := use.(type) {
		case *ssa.Store:
			if _, isConstant := use.Val.(*ssa.Const); use.Addr == variable && !isConstant {
				values = append(values, use.Val)
			}
		case *ssa.MakeClosure:
			values = append(values, assigned(use.Fn.(*ssa.Function).FreeVars[slices.Index(use.Bindings, variable)])...)
		}
	}
	return values
}

// sources returns the values that v can be, through conversions, joins and local variables. Constants are left out.
func (in *reader) sources(v ssa.Value) []ssa.Value {
	var found, seen []ssa.Value
	for todo := []ssa.Value{v}; len(todo) > 0; todo = todo[1:] {
		v := unconverted(todo[0])
		if slices.Contains(seen, v) {
			continue
		}
		seen = append(seen, v)
		switch v := v.(type) {
		case *ssa.Const:
		case *ssa.Phi:
			todo = append(todo, v.Edges...)
		case *ssa.UnOp:
			if variable := in.variable(v.X); v.Op == token.MUL && variable != nil && len(assigned(variable)) > 0 {
				todo = append(todo, assigned(variable)...)
			} else {
				found = append(found, v)
			}
		default:
			found = append(found, v)
		}
	}
	return found
}

// callOf returns the call of which v is a result, and which one.
func callOf(v ssa.Value) (*ssa.Call, int) {
	if part, ok := v.(*ssa.Extract); ok {
		call, _ := part.Tuple.(*ssa.Call)
		return call, part.Index
	}
	call, _ := v.(*ssa.Call)
	return call, 0
}

func constantOf(v ssa.Value) (int64, bool) {
	c, ok := unconverted(v).(*ssa.Const)
	if !ok || c.Value == nil || c.Value.Kind() != constant.Int {
		return 0, false
	}
	return c.Int64(), true
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil()
}

func isBuiltin(call *ssa.CallCommon, name string) bool {
	builtin, ok := call.Value.(*ssa.Builtin)
	return ok && builtin.Name() == name
}

func returns(fn *ssa.Function) []*ssa.Return {
	var all []*ssa.Return
	for _, b := range fn.Blocks {
		if ret, ok := b.Instrs[len(b.Instrs)-1].(*ssa.Return); ok && b != fn.Recover {
			all = append(all, ret)
		}
	}
	return all
}

// returned returns operand i of a return statement. In a function that defers, it is stored in a variable first.
func returned(ret *ssa.Return, i int) ssa.Value {
	if load, ok := ret.Results[i].(*ssa.UnOp); ok {
		for _, instr := range slices.Backward(ret.Block().Instrs) {
			if store, ok := instr.(*ssa.Store); ok && store.Addr == load.X {
				return store.Val
			}
		}
	}
	return ret.Results[i]
}

// isFailure reports whether a return plainly fails: it gives nil beside an error, or false, or only an error that is not nil.
func isFailure(ret *ssa.Return) bool {
	n := len(ret.Results)
	if n == 0 {
		return false
	}
	last := returned(ret, n-1)
	if c, ok := last.(*ssa.Const); ok {
		return c.Value != nil && c.Value.Kind() == constant.Bool && !constant.BoolVal(c.Value) || n == 1 && c.IsNil() && !isError(c.Type())
	}
	if !isError(last.Type()) {
		return false
	}
	_, isZero := returned(ret, 0).(*ssa.Const)
	return n == 1 || isZero
}

// inLoop reports whether a block can run again.
func inLoop(block *ssa.BasicBlock) bool {
	for header := block; header != nil; header = header.Idom() {
		if slices.ContainsFunc(header.Preds, header.Dominates) {
			return true
		}
	}
	return false
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// namedOf returns the declaration of the type that t is or points to, or nil.
func namedOf(t types.Type) *types.TypeName {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Origin().Obj()
	}
	return nil
}

// is reports whether t is, or points to, the type of a package with a name.
func is(t types.Type, path, name string) bool {
	named := namedOf(t)
	return named != nil && named.Pkg() != nil && named.Pkg().Path() == path && named.Name() == name
}

func isContext(t types.Type) bool { return is(t, "context", "Context") }

// methodOf returns the method of t or *t with a name, or nil.
func (in *reader) methodOf(t types.Type, name string) *types.Func {
	obj, _, _ := types.LookupFieldOrMethod(t, true, in.SSA.Pkg, name)
	if method, ok := obj.(*types.Func); ok {
		return method.Origin()
	}
	return nil
}

func isStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}
