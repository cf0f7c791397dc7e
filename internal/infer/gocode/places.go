package gocode

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A place is a field of any object, or a global. Failing that it is a value, such as a parameter or a local channel.
type place struct {
	variable *types.Var
	value    ssa.Value
}

func (p place) String() string {
	if p.variable != nil {
		return p.variable.Name()
	}
	for _, use := range referrers(p.value) {
		if store, ok := use.(*ssa.Store); ok {
			if variable, ok := store.Addr.(*ssa.Alloc); ok {
				return variable.Comment
			}
		}
	}
	if variable, ok := p.value.(*ssa.Alloc); ok {
		return variable.Comment
	}
	return "a variable"
}

// A location is a place, and how the code at hand comes by it.
type location struct {
	place
	owner *types.TypeName // the struct that has the field
	root  ssa.Value       // the parameter, global or new object at which the way to it starts
}

// locate returns the last field or global on the way to v. An element is at the place of its container.
func (in *reader) locate(v ssa.Value) location {
	var at location
	const maxLinks = 32 // a variable can be assigned a part of itself
	for range maxLinks {
		v = unconverted(v)
		next := in.step(v, &at)
		if next == nil {
			break
		}
		v = next
	}
	at.root = v
	if at.variable == nil {
		at.place = place{value: v}
		in.adopt(v, &at)
	}
	return at
}

// step returns the value of which v is a part or a copy, or nil. It notes the first field or global in at.
func (in *reader) step(v ssa.Value, at *location) ssa.Value {
	switch v := v.(type) {
	case *ssa.FieldAddr:
		at.noteField(v.X.Type(), v.Field)
		return v.X
	case *ssa.Field:
		at.noteField(v.X.Type(), v.Field)
		return v.X
	case *ssa.Global:
		if at.variable == nil {
			at.variable, _ = v.Object().(*types.Var)
		}
	case *ssa.FreeVar:
		return in.bindings[v]
	case *ssa.Alloc:
		if values := assigned(v); len(values) == 1 {
			return values[0]
		}
	case *ssa.UnOp:
		if v.Op == token.MUL {
			return v.X
		}
	case *ssa.Phi:
		if i := slices.IndexFunc(v.Edges, func(edge ssa.Value) bool { return !isNil(edge) }); i >= 0 {
			return v.Edges[i]
		}
	case *ssa.Extract:
		if _, isCall := v.Tuple.(*ssa.Call); !isCall {
			return v.Tuple
		}
	case *ssa.IndexAddr, *ssa.Index, *ssa.Lookup, *ssa.Slice, *ssa.Next, *ssa.Range:
		return *v.(ssa.Instruction).Operands(nil)[0]
	}
	return nil
}

func (at *location) noteField(whole types.Type, i int) {
	if fields, ok := pointee(whole).Underlying().(*types.Struct); ok && at.variable == nil {
		at.variable, at.owner = fields.Field(i).Origin(), namedOf(whole)
	}
}

// adopt puts a new channel at the field in which it is stored, so that both its names are one place:
//
//	quit := make(chan struct{})
//	go loop(quit)
//	return &Worker{quit: quit}
func (in *reader) adopt(v ssa.Value, at *location) {
	if _, isChan := v.(*ssa.MakeChan); !isChan {
		return
	}
	for todo := []ssa.Value{v}; len(todo) > 0; todo = todo[1:] {
		for _, use := range referrers(todo[0]) {
			switch use := use.(type) {
			case *ssa.ChangeType, *ssa.UnOp:
				todo = append(todo, use.(ssa.Value))
			case *ssa.Store:
				switch to := use.Addr.(type) {
				case *ssa.Alloc:
					if todo[0] == v {
						todo = append(todo, to)
					}
				case *ssa.FieldAddr, *ssa.Global:
					in.step(to, at)
					at.value = nil
					return
				}
			}
		}
	}
}

// isShared reports whether a place that fn reaches is there before the call and after it.
// An object that fn has made leads to such a place too, if fn has put an argument in it.
func (at location) isShared(fn *ssa.Function) bool {
	switch at.root.(type) {
	case *ssa.Parameter, *ssa.Global:
		return true
	}
	return at.owner != nil && slices.ContainsFunc(fn.Params, func(param *ssa.Parameter) bool { return namedOf(param.Type()) == at.owner })
}
