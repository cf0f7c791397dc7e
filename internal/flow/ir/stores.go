package ir

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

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

// A stores says how the package stores to a location.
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
		how.initialized = !IsConstant(store.Val)
	case !IsAlloc(baseOf(store.Addr)):
		how.assigned, how.byExported = true, how.byExported || token.IsExported(fn.Name())
	}
	p.stores[at] = how
}

// IsAssigned reports whether the package assigns a field, or if that is nil, the global with a name.
// Filling in a new object does not count, and nor does the value in a declaration.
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

// noteAddresses takes a global whose address is passed to a call to be assigned there.
func (p *Program) noteAddresses(args []ssa.Value) {
	for _, arg := range args {
		if variable, ok := arg.(*ssa.Global); ok && IsError(Pointee(variable.Type())) {
			at := location{global: GlobalName(variable)}
			p.stores[at] = stores{assigned: true, byExported: p.stores[at].byExported}
		}
	}
}
