package ir

import (
	"go/types"

	"github.com/pairlint/pairlint/internal/code/cgo"
)

// CanHold reports whether a value of type t can be a handle or lead to one.
// Plain integers, which can be descriptors, count only if asked for: there are
// too many of them in fields. A type that is unknown (nil), or is nested too deeply to tell, can.
func CanHold(t types.Type, integers bool) bool { return t == nil || holds(t, integers, 0) }

func holds(t types.Type, integers bool, depth int) bool {
	if depth > 3 {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		switch u.Kind() {
		case types.UnsafePointer, types.Uintptr:
			return true
		case types.Int, types.Int32, types.Uint32, types.Uint64, types.Uint:
			return integers || cgo.IsType(t)
		}
		return false
	case *types.Struct:
		for f := range u.Fields() {
			if holds(f.Type(), integers, depth+1) {
				return true
			}
		}
		return false
	case *types.Array:
		return holds(u.Elem(), integers, depth+1)
	case *types.Chan:
		return false
	}
	return !IsError(t) && !isContext(t)
}
