package ir

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// index notes the calls, stores and selections of fn and its literals. The unit
// is fn, or the function in which it runs in place.
func (p *Program) index(fn, unit *ssa.Function) {
	if fn == unit {
		p.Units = append(p.Units, fn)
	}
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			switch instr := instr.(type) {
			case ssa.CallInstruction:
				if callee := instr.Common().StaticCallee(); callee != nil {
					if callee.Origin() != nil && callee.Parent() == nil {
						callee = callee.Origin()
					}
					p.Callers[callee] = append(p.Callers[callee], instr)
				}
			case *ssa.Store:
				p.noteStore(instr)
			case *ssa.FieldAddr:
				p.noteSelector(StructField(instr.X.Type(), instr.Field), unit)
			case *ssa.Field:
				p.noteSelector(StructField(instr.X.Type(), instr.Field), unit)
			}
		}
	}
	for _, literal := range fn.AnonFuncs {
		if p.Family(fn).RunsInPlace(literal) {
			p.index(literal, unit)
		} else {
			p.index(literal, literal)
		}
	}
}

func (p *Program) noteSelector(field *types.Var, unit *ssa.Function) {
	field = field.Origin()
	if known := p.Selectors[field]; field.Pkg() == p.SSA.Pkg && IsWritten(unit) && (len(known) == 0 || known[len(known)-1] != unit) {
		p.Selectors[field] = append(known, unit)
	}
}

// UnitOf returns fn, or the function in which it runs in place.
func (p *Program) UnitOf(fn *ssa.Function) *ssa.Function {
	for p.Family(fn).RunsInPlace(fn) {
		fn = fn.Parent()
	}
	return fn
}

// A location is a field of any object, a global, or with neither, any element.
type location struct {
	field  *types.Var
	global string
}

func locationOf(address ssa.Value) (location, bool) {
	if field, ok := address.(*ssa.FieldAddr); ok {
		return location{field: StructField(field.X.Type(), field.Field).Origin()}, true
	}
	name, ok := LocationName(address)
	return location{global: name}, ok
}

// How a package stores to a location.
type stores struct {
	initialized bool // in a variable's declaration
	assigned    bool // after that, and not as a part of a new object
	byExported  bool // so in an exported function or method
	buffered    bool // a buffered channel
}

func (p *Program) noteStore(store *ssa.Store) {
	at, ok := locationOf(store.Addr)
	if !ok {
		return
	}
	how, fn := p.stores[at], store.Parent()
	how.buffered = how.buffered || isBuffered(store.Val)
	switch {
	case !IsWritten(fn) && !IsLoopBody(fn):
		how.initialized = true
	case !IsAlloc(baseOf(store.Addr)):
		how.assigned, how.byExported = true, how.byExported || token.IsExported(fn.Name())
	}
	p.stores[at] = how
}

// baseOf returns the pointer to the object that a field is part of.
func baseOf(address ssa.Value) ssa.Value {
	if field, ok := address.(*ssa.FieldAddr); ok {
		return baseOf(field.X)
	}
	return address
}

// IsAssigned reports whether the package changes a field of an object that it has made, or if that is nil, the global with a name.
func (p *Program) IsAssigned(field *types.Var, global string) bool {
	if field != nil {
		return p.stores[location{field: field}].assigned
	}
	return global != "" && p.stores[location{global: global}].assigned
}

// IsSetByExported reports whether v loads a field or global that an exported function of the package assigns.
func (p *Program) IsSetByExported(v ssa.Value) bool {
	load, ok := v.(*ssa.UnOp)
	if !ok {
		return false
	}
	at, ok := locationOf(load.X)
	return ok && at != location{} && p.stores[at].byExported
}

// IsFixed reports whether a variable of the package has a value in its declaration, and is never assigned.
func (p *Program) IsFixed(variable *ssa.Global) bool {
	how := p.stores[location{global: GlobalName(variable)}]
	return how.initialized && !how.assigned
}
