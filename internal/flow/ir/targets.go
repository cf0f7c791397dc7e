package ir

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Targets are the functions that a call through an interface, a field or a global can run, as far as the package shows.
type Targets struct {
	Funcs []*ssa.Function
	// IsAll says that no other package can supply one, and that each which this one supplies is listed.
	IsAll bool
}

// A supply is what the package puts into one interface type, function-valued field or global.
type supply struct {
	values []ssa.Value
	isOpen bool // something that cannot be listed gets there too
}

// Indirection returns the interface's method, the field or the global through which a call goes, or nil.
func Indirection(call *ssa.CallCommon) types.Object {
	if call.IsInvoke() {
		return call.Method.Origin()
	}
	if load, ok := call.Value.(*ssa.UnOp); ok {
		return variableAt(load.X)
	}
	if field, ok := call.Value.(*ssa.Field); ok {
		return SelectedField(field).Origin()
	}
	return nil
}

func variableAt(address ssa.Value) types.Object {
	switch address := address.(type) {
	case *ssa.FieldAddr:
		return SelectedField(address).Origin()
	case *ssa.Global:
		return address.Object()
	}
	return nil
}

// noteSupply records what an instruction puts behind an indirection.
func (p *Program) noteSupply(instr ssa.Instruction) {
	var to types.Object
	var value ssa.Value
	switch instr := instr.(type) {
	case *ssa.Store:
		if IsFunc(instr.Val.Type()) {
			to, value = variableAt(instr.Addr), instr.Val
		}
	case *ssa.MakeInterface:
		to, value = declarationOf(instr.Type()), instr.X
	case *ssa.ChangeInterface, *ssa.ChangeType:
		to = declarationOf(instr.(ssa.Value).Type())
	case *ssa.TypeAssert:
		to = declarationOf(instr.AssertedType)
	}
	if to != nil && to.Pkg() == p.SSA.Pkg {
		s := p.supplies[to]
		if s.isOpen = s.isOpen || value == nil; value != nil {
			s.values = append(s.values, value)
		}
		p.supplies[to] = s
	}
}

// declarationOf returns that of a named interface, or nil.
func declarationOf(t types.Type) types.Object {
	if named, ok := types.Unalias(t).(*types.Named); ok && types.IsInterface(named) {
		return named.Origin().Obj()
	}
	return nil
}

// TargetsOf returns what can be behind a method of an interface, a field or a global of this package.
func (p *Program) TargetsOf(through types.Object) Targets {
	t, ok := p.targets[through]
	if ok || through.Pkg() != p.SSA.Pkg {
		return t
	}
	if method, ok := through.(*types.Func); ok {
		t = p.implementations(method)
	} else {
		t.IsAll = !through.Exported()
		for _, v := range p.supplies[through].values {
			p.addFunctions(&t, v, 0)
		}
	}
	p.targets[through] = t
	return t
}

// maxSuppliers bounds the calls and joins through which a function value is traced. Past it the list is not all.
const maxSuppliers = 3

// addFunctions adds those that a function value can be.
func (p *Program) addFunctions(t *Targets, v ssa.Value, depth int) {
	var from []ssa.Value
	switch v := Unconverted(v).(type) {
	case *ssa.Const:
		return
	case *ssa.Function:
		t.Funcs = AppendNew(t.Funcs, v)
		return
	case *ssa.MakeClosure:
		t.Funcs = AppendNew(t.Funcs, v.Fn.(*ssa.Function))
		return
	case *ssa.Phi:
		from = v.Edges
	case *ssa.Parameter:
		if fn := v.Parent(); fn.Signature.Recv() == nil && !token.IsExported(fn.Name()) {
			for _, call := range p.Callers[fn] {
				from = append(from, call.Common().Args[slices.Index(fn.Params, v)])
			}
		}
	}
	if len(from) == 0 || depth == maxSuppliers {
		t.IsAll = false
		return
	}
	for _, source := range from {
		p.addFunctions(t, source, depth+1)
	}
}

// implementations returns the methods behind one of an interface: those of the types that the package converts to it,
// and if others can supply it too, of all its own types that fit.
func (p *Program) implementations(method *types.Func) Targets {
	iface := method.Signature().Recv().Type()
	declared := declarationOf(iface)
	if declared == nil || types.Unalias(iface).(*types.Named).TypeParams().Len() > 0 {
		return Targets{}
	}
	t := Targets{IsAll: !p.supplies[declared].isOpen && p.isPrivate(declared)}
	var concrete []types.Type
	for _, v := range p.supplies[declared].values {
		concrete = append(concrete, v.Type())
	}
	for _, fn := range p.methods[method.Name()] {
		if recv := fn.Signature.Recv().Type(); !t.IsAll && !p.InTest(fn) && types.Implements(types.NewPointer(Pointee(recv)), iface.Underlying().(*types.Interface)) {
			t.Funcs = append(t.Funcs, fn)
		}
	}
	for _, each := range concrete {
		obj, _, _ := types.LookupFieldOrMethod(each, true, method.Pkg(), method.Name())
		found, ok := obj.(*types.Func)
		if fn := p.functionOf(found, ok); fn != nil {
			t.Funcs = AppendNew(t.Funcs, fn)
		} else {
			t.IsAll = false
		}
	}
	return t
}

// functionOf returns the function of a concrete method, or nil.
func (p *Program) functionOf(method *types.Func, isMethod bool) *ssa.Function {
	if !isMethod || types.IsInterface(method.Signature().Recv().Type()) {
		return nil
	}
	return p.SSA.Prog.FuncValue(method.Origin())
}

// isPrivate reports whether only the package's own conversions can make a value of an interface: it is unexported,
// no other interface embeds it, and no exported function or field names it.
func (p *Program) isPrivate(iface types.Object) bool {
	if p.exposed == nil {
		p.exposed = map[types.Object]bool{}
		for _, fn := range p.Funcs {
			if token.IsExported(fn.Name()) {
				p.expose(fn.Signature.Params())
			}
		}
		scope := p.SSA.Pkg.Scope()
		for _, name := range scope.Names() {
			if _, isFunc := scope.Lookup(name).(*types.Func); !isFunc {
				p.exposeParts(scope.Lookup(name))
			}
		}
	}
	return !iface.Exported() && !p.exposed[iface]
}

func (p *Program) exposeParts(obj types.Object) {
	switch t := obj.Type().Underlying().(type) {
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			p.expose(embedded)
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() {
				p.expose(field.Type())
			}
		}
	default:
		if obj.Exported() {
			p.expose(t)
		}
	}
}

func (p *Program) expose(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		p.exposed[t.Origin().Obj()] = true
	case *types.Tuple:
		for v := range t.Variables() {
			p.expose(v.Type())
		}
	case *types.Signature:
		p.expose(t.Params())
		p.expose(t.Results())
	case interface{ Elem() types.Type }:
		p.expose(t.Elem())
	}
}

// Indirections returns the exported methods of the package's interfaces, and its exported fields and globals that are functions.
func (p *Program) Indirections() []types.Object {
	var all []types.Object
	scope := p.SSA.Pkg.Scope()
	for _, name := range scope.Names() {
		obj := scope.Lookup(name)
		_, isType := obj.(*types.TypeName)
		switch t := obj.Type().Underlying().(type) {
		case *types.Interface:
			for method := range t.ExplicitMethods() {
				all = append(all, method)
			}
		case *types.Struct:
			for field := range t.Fields() {
				all = append(all, field)
			}
		case *types.Signature:
			if _, isVar := obj.(*types.Var); isVar && !isType {
				all = append(all, obj)
			}
		}
	}
	return slices.DeleteFunc(all, func(obj types.Object) bool { return !obj.Exported() || obj.Pkg() != p.SSA.Pkg || !IsFunc(obj.Type()) })
}

// ReturnsFound reports whether result i of fn can be a value that it was given or has found, and so only lends.
func ReturnsFound(fn *ssa.Function, i int) bool {
	return slices.ContainsFunc(Returns(fn), func(ret *ssa.Return) bool {
		v := Returned(ret, i)
		if boxed, ok := v.(*ssa.MakeInterface); ok {
			v = boxed.X
		}
		switch whole := WholeOf(v).(type) {
		case *ssa.Parameter, *ssa.Global, *ssa.FreeVar, *ssa.Lookup:
			return true
		case *ssa.Extract:
			return CallOf(whole) == nil
		}
		return false
	})
}
