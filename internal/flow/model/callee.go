package model

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/rules"
)

// A Callee is a function that a call names, with what the rules say of it.
type Callee struct {
	Name   string        // for messages
	Full   string        // as rules spell it
	Method string        // empty for a function
	Fn     *ssa.Function // nil unless its body is at hand
	Obj    *types.Func
	Sig    *types.Signature
	rules.Match

	CName    string // its C name
	Glue     bool   // it has no effect that matters, like cgo's helpers
	Abstract bool   // a method of an interface
}

var noRule rules.Func

// Rule returns what a [[func]] rule says of c. It is never nil: with no rule, or a nil c, it is an empty one.
func (c *Callee) Rule() *rules.Func {
	if c == nil || c.Func == nil {
		return &noRule
	}
	return c.Func
}

// CanTake reports whether its rule says that it takes, or may take, something that it is given.
func (c *Callee) CanTake() bool { return len(c.Rule().Takes)+len(c.Rule().MayTake) > 0 }

// Has reports whether the rules give c that role in some pair.
func (c *Callee) Has(role rules.Role) bool {
	for i := range c.Ops {
		if c.Ops[i].Role == role {
			return true
		}
	}
	return false
}

// Pkg returns the package that declares c. It is nil for a literal, and for whatever else has no object.
func (c *Callee) Pkg() *types.Package {
	if c.Obj == nil {
		return nil
	}
	return c.Obj.Pkg()
}

// Params returns the types of what c is given, the receiver first.
func (c *Callee) Params() []types.Type {
	var params []types.Type
	if recv := c.Sig.Recv(); recv != nil {
		params = append(params, recv.Type())
	}
	for param := range c.Sig.Params().Variables() {
		params = append(params, param.Type())
	}
	return params
}

// A calleeKey includes the outermost type that a method is promoted through, since a rule can name the method of that type.
type calleeKey struct {
	obj   *types.Func
	outer types.Type
}

// CalleeOf describes fn. A method value or method expression stands for its method.
func (m *Model) CalleeOf(fn *ssa.Function) *Callee {
	c := m.byFunction[fn]
	if c != nil {
		return c
	}
	obj, _ := fn.Object().(*types.Func)
	switch {
	case fn.Origin() != nil && fn.Parent() == nil:
		c = m.CalleeOf(fn.Origin())
	case obj == nil && len(fn.Blocks) == 0: // another package's initializer
		c = &Callee{Name: fn.Name(), Sig: fn.Signature, Glue: true}
	case obj == nil || ir.IsAdapter(fn, obj):
		c = &Callee{Name: "the function literal", Fn: fn, Sig: fn.Signature}
		if obj != nil {
			c.Name = obj.Name()
		}
	default:
		c = m.calleeOfObject(obj, nil)
	}
	m.byFunction[fn] = c
	return c
}

// calleeOfObject describes a declared function or method. For outer see [embedders].
func (m *Model) calleeOfObject(obj *types.Func, outer []types.Type) *Callee {
	obj = obj.Origin()
	key := calleeKey{obj: obj}
	if len(outer) > 0 {
		key.outer = ir.Pointee(outer[len(outer)-1])
	}
	c := m.byObject[key]
	if c != nil {
		return c
	}
	c = &Callee{Name: obj.Name(), Full: obj.FullName(), Obj: obj, Sig: obj.Signature()}
	m.byObject[key] = c
	local := obj.Pkg() == m.IR.SSA.Pkg
	if recv := c.Sig.Recv(); recv != nil {
		c.Method, c.Abstract = obj.Name(), types.IsInterface(recv.Type())
	} else if !local {
		c.Name = obj.Pkg().Name() + "." + obj.Name()
	} else if c.CName, c.Glue = cgo.Name(obj.Name()), cgo.IsGlue(obj.Name()); c.CName != "" {
		c.Name, c.Full, c.Sig = "C."+c.CName, "C."+c.CName, cgo.Signature(obj.Name(), c.Sig)
		c.Match = m.Rules.Lookup(rules.Callee{C: c.CName, Sig: c.Sig})
		return c
	}
	if local && !c.Abstract && !c.Glue {
		if fn := m.IR.SSA.Prog.FuncValue(obj); fn != nil && len(fn.Blocks) > 0 {
			c.Fn = fn
		}
	}
	c.Match = m.Rules.Lookup(rules.Callee{Func: obj, Outer: outer, Sig: c.Sig})
	if c.Abstract && len(c.Ops) == 0 && c.Func == nil {
		c.Ops = m.opsStoodFor(obj)
	}
	return c
}

// StaticCallee returns what the text of a call says that it calls, or nil.
func (m *Model) StaticCallee(common *ssa.CallCommon) *Callee {
	c, ok := m.byCall[common]
	if ok {
		return c
	}
	if common.IsInvoke() {
		var outer []types.Type
		if t := common.Value.Type(); !types.Identical(t, common.Method.Signature().Recv().Type()) {
			outer = append(outer, t)
		}
		c = m.calleeOfObject(common.Method, append(outer, embedders(common.Value)...))
	} else if fn := common.StaticCallee(); fn != nil {
		c = m.CalleeOf(fn)
		if c.Method != "" && !ir.IsMethodValue(fn) {
			if outer := embedders(common.Args[0]); len(outer) > 0 {
				c = m.calleeOfObject(c.Obj, outer)
			}
		}
	}
	m.byCall[common] = c
	return c
}

// embedders returns the types from which a receiver was selected as an embedded field, innermost first.
func embedders(recv ssa.Value) []types.Type {
	var outer []types.Type
	for {
		if load, ok := recv.(*ssa.UnOp); ok {
			recv = load.X
		}
		var index int
		switch v := recv.(type) {
		case *ssa.FieldAddr:
			recv, index = v.X, v.Field
		case *ssa.Field:
			recv, index = v.X, v.Field
		default:
			return outer
		}
		if !ir.StructField(recv.Type(), index).Embedded() {
			return outer
		}
		outer = append(outer, recv.Type())
	}
}

// MethodOf returns the method of a concrete type, or nil.
func (m *Model) MethodOf(t types.Type, method *types.Func) *Callee {
	selection := m.IR.SSA.Prog.MethodSets.MethodSet(t).Lookup(method.Pkg(), method.Name())
	if selection == nil {
		return nil
	}
	if fn := m.IR.SSA.Prog.MethodValue(selection); fn != nil {
		return m.CalleeOf(fn)
	}
	if len(selection.Index()) == 1 { // of a generic type
		return m.calleeOfObject(selection.Obj().(*types.Func), nil)
	}
	return nil
}

// MethodNamed returns the method of a concrete type that this package would call by that name, or nil.
func (m *Model) MethodNamed(t types.Type, name string) *Callee {
	selection := m.IR.SSA.Prog.MethodSets.MethodSet(t).Lookup(m.IR.SSA.Pkg, name)
	if selection == nil {
		return nil
	}
	return m.MethodOf(t, selection.Obj().(*types.Func))
}

// IsWrittenDown reports whether a rule that was not inferred gives c a role.
func (c *Callee) IsWrittenDown() bool {
	return slices.ContainsFunc(c.Ops, func(op rules.Op) bool { return !op.Pair.Inferred })
}

// Acquires reports whether a rule says that c acquires or retains.
func (c *Callee) Acquires() bool { return c.Has(rules.Acquire) || c.Has(rules.Retain) }

// ReturnsRetained reports whether c is a retain in C that returns its one argument, as g_object_ref does.
func (c *Callee) ReturnsRetained() bool {
	params, results := c.Sig.Params(), c.Sig.Results()
	return c.CName != "" && c.Has(rules.Retain) && params.Len() == 1 && results.Len() == 1 &&
		ir.IsCPointer(params.At(0).Type()) && types.Identical(params.At(0).Type(), results.At(0).Type())
}
