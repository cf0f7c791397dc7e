package ir

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// IsSemaphore reports whether ch is a buffered channel whose values carry nothing.
func (p *Program) IsSemaphore(ch ssa.Value) bool {
	t, ok := ch.Type().Underlying().(*types.Chan)
	if !ok || !carriesNothing(t.Elem()) {
		return false
	}
	load, ok := ch.(*ssa.UnOp)
	if !ok {
		return isBuffered(ch)
	}
	if at, ok := locationOf(load.X); ok {
		return p.stores[at].buffered
	}
	family := p.Family(load.Parent())
	return slices.ContainsFunc(family.Stores[family.Variable(load.X)], isBuffered)
}

// carriesNothing reports whether t is struct{} or bool, the types that Go code sends as mere tokens.
func carriesNothing(t types.Type) bool {
	fields, isStruct := t.Underlying().(*types.Struct)
	return isStruct && fields.NumFields() == 0 || IsBool(t)
}

func isBuffered(v ssa.Value) bool {
	made, ok := v.(*ssa.MakeChan)
	return ok && !IsZeroConstant(made.Size)
}

// IsClock reports whether a channel is one that package time has made, and so is never closed.
func IsClock(channel ssa.Value) bool {
	var from types.Object
	if field := LoadedField(channel); field != nil {
		from = field
	} else if call := CallOf(channel); call != nil && call.Call.StaticCallee() != nil {
		from = call.Call.StaticCallee().Object()
	}
	return from != nil && from.Pkg() != nil && from.Pkg().Path() == "time"
}
