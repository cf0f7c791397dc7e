package flow

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// A callee is a function that a call names, with what the rules say of it.
type callee struct {
	name   string        // for messages
	full   string        // as rules spell it
	method string        // empty for a function
	fn     *ssa.Function // nil unless its body is at hand
	obj    *types.Func
	sig    *types.Signature
	rules.Match

	c        string // its C name
	glue     bool   // it has no effect that matters, like cgo's helpers
	abstract bool   // a method of an interface
}

var noRule rules.Func

func (c *callee) rule() *rules.Func {
	if c == nil || c.Func == nil {
		return &noRule
	}
	return c.Func
}

// has reports whether the rules give c that role in some pair.
func (c *callee) has(role rules.Role) bool {
	for i := range c.Ops {
		if c.Ops[i].Role == role {
			return true
		}
	}
	return false
}

type calleeKey struct {
	obj   *types.Func
	outer types.Type
}

func isMethodValue(fn *ssa.Function) bool { return strings.HasPrefix(fn.Synthetic, "bound method") }

// calleeOf describes fn. A method value or method expression stands for its method.
func (p *Package) calleeOf(fn *ssa.Function) *callee {
	c := p.byFunction[fn]
	if c != nil {
		return c
	}
	obj, _ := fn.Object().(*types.Func)
	switch {
	case fn.Origin() != nil && fn.Parent() == nil:
		c = p.calleeOf(fn.Origin())
	case obj == nil && len(fn.Blocks) == 0: // another package's initializer
		c = &callee{name: fn.Name(), sig: fn.Signature, glue: true}
	case obj == nil || isAdapter(fn, obj):
		c = &callee{name: "the function literal", fn: fn, sig: fn.Signature}
		if obj != nil {
			c.name = obj.Name()
		}
	default:
		c = p.calleeOfObject(obj, nil)
	}
	p.byFunction[fn] = c
	return c
}

// isAdapter reports whether fn was made to reach the method obj from another receiver.
func isAdapter(fn *ssa.Function, obj *types.Func) bool {
	recv := obj.Signature().Recv()
	return fn.Synthetic != "" && !isMethodValue(fn) && len(fn.Blocks) > 0 && recv != nil &&
		!types.Identical(fn.Params[0].Type(), recv.Type())
}

func (p *Package) calleeOfObject(obj *types.Func, outer []types.Type) *callee {
	obj = obj.Origin()
	key := calleeKey{obj: obj}
	if len(outer) > 0 {
		key.outer = pointee(outer[len(outer)-1])
	}
	c := p.byObject[key]
	if c != nil {
		return c
	}
	c = &callee{name: obj.Name(), full: obj.FullName(), obj: obj, sig: obj.Signature()}
	p.byObject[key] = c
	local := obj.Pkg() == p.ssa.Pkg
	if recv := c.sig.Recv(); recv != nil {
		c.method, c.abstract = obj.Name(), types.IsInterface(recv.Type())
	} else if !local {
		c.name = obj.Pkg().Name() + "." + obj.Name()
	} else if c.c, c.glue = cgo.Name(obj.Name()), cgo.IsGlue(obj.Name()); c.c != "" {
		c.name, c.full, c.sig = "C."+c.c, "C."+c.c, cgo.Signature(obj.Name(), c.sig)
		c.Match = p.rules.Lookup(rules.Callee{C: c.c, Sig: c.sig})
		return c
	}
	if local && !c.abstract && !c.glue {
		if fn := p.ssa.Prog.FuncValue(obj); fn != nil && len(fn.Blocks) > 0 {
			c.fn = fn
		}
	}
	c.Match = p.rules.Lookup(rules.Callee{Func: obj, Outer: outer, Sig: c.sig})
	if c.abstract && len(c.Ops) == 0 && c.Func == nil {
		c.Ops = p.opsStoodFor(obj)
	}
	return c
}

// staticCallee returns what the text of a call says that it calls, or nil.
func (p *Package) staticCallee(common *ssa.CallCommon) *callee {
	c, ok := p.byCall[common]
	if ok {
		return c
	}
	if common.IsInvoke() {
		var outer []types.Type
		if t := common.Value.Type(); !types.Identical(t, common.Method.Signature().Recv().Type()) {
			outer = append(outer, t)
		}
		c = p.calleeOfObject(common.Method, append(outer, embedders(common.Value)...))
	} else if fn := common.StaticCallee(); fn != nil {
		c = p.calleeOf(fn)
		if c.method != "" && !isMethodValue(fn) {
			if outer := embedders(common.Args[0]); len(outer) > 0 {
				c = p.calleeOfObject(c.obj, outer)
			}
		}
	}
	p.byCall[common] = c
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
		if !structField(recv.Type(), index).Embedded() {
			return outer
		}
		outer = append(outer, recv.Type())
	}
}

// methodOf returns the method of a concrete type, or nil.
func (p *Package) methodOf(t types.Type, method *types.Func) *callee {
	selection := p.ssa.Prog.MethodSets.MethodSet(t).Lookup(method.Pkg(), method.Name())
	if selection == nil {
		return nil
	}
	if fn := p.ssa.Prog.MethodValue(selection); fn != nil {
		return p.calleeOf(fn)
	}
	if len(selection.Index()) == 1 { // of a generic type
		return p.calleeOfObject(selection.Obj().(*types.Func), nil)
	}
	return nil
}

func (p *Package) isHandleType(t types.Type) bool { return p.pairOfType(t) != nil }

// pairOfType returns a pair of which a rule names a method of t as the release, or nil.
func (p *Package) pairOfType(t types.Type) *rules.Pair {
	pair, ok := p.handleTypes[t]
	if ok {
		return pair
	}
	for m := range p.ssa.Prog.MethodSets.MethodSet(t).Methods() {
		if obj := m.Obj().(*types.Func); p.rules.IsReleaseMethod(obj.Name()) {
			for _, op := range p.calleeOfObject(obj, []types.Type{t}).Ops {
				if pair == nil && op.Role == rules.Release && op.Pair.Kind != rules.Lock {
					pair = op.Pair
				}
			}
		}
	}
	p.handleTypes[t] = pair
	return pair
}

func (p *Package) fieldStep(t types.Type, index int) *summary.Step {
	v := structField(t, index)
	step := p.fieldSteps[v]
	if step == nil {
		step = new(summary.FieldStep(v))
		p.fieldSteps[v] = step
		p.fieldOwners[v.Origin()] = pointee(t)
	}
	return step
}
