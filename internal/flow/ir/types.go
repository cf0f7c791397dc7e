package ir

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

func IsMap(t types.Type) bool {
	_, ok := CoreType(t).(*types.Map)
	return ok
}

func ReportsFailure(fn *ssa.Function) bool {
	results := fn.Signature.Results()
	return ErrorIndex(fn.Signature) >= 0 || results.Len() > 0 && IsBool(results.At(results.Len()-1).Type())
}

func PointeeOf(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	return Pointee(t)
}

func IsSlice(t types.Type) bool {
	_, ok := t.Underlying().(*types.Slice)
	return ok
}

// ReportsOn reports whether a result of type t can tell a caller which way was taken.
func ReportsOn(t types.Type) bool { return IsBool(t) || IsNilable(t) || IsInteger(t) }

var errorType = types.Universe.Lookup("error").Type()

func IsError(t types.Type) bool { return t == errorType || types.Unalias(t) == errorType }

func BasicInfo(t types.Type) types.BasicInfo {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Info()
	}
	return 0
}

func IsKind(t types.Type, kind types.BasicKind) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Kind() == kind
}

func IsBool(t types.Type) bool { return BasicInfo(t)&types.IsBoolean != 0 }

func IsInteger(t types.Type) bool { return BasicInfo(t)&types.IsInteger != 0 }

func IsNilable(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Interface, *types.Slice, *types.Map, *types.Chan, *types.Signature:
		return true
	}
	return IsKind(t, types.UnsafePointer)
}

func IsTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// IsNamed reports whether t is the type name, or one whose name starts so, of the package path.
func IsNamed(t types.Type, path, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == path && strings.HasPrefix(named.Obj().Name(), name)
}

// CanHold reports whether a value of type t can be a handle or lead to one.
// Plain integers, which can be descriptors, count only if asked for: there are
// too many of them in fields.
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
	return !IsError(t) && !IsNamed(t, "context", "Context")
}

// ClosesByShape reports whether a method could be a release: it takes nothing
// but perhaps a context, and returns nothing but perhaps an error.
func ClosesByShape(sig *types.Signature) bool {
	params, results := sig.Params(), sig.Results()
	return (params.Len() == 0 || params.Len() == 1 && IsNamed(params.At(0).Type(), "context", "Context")) &&
		(results.Len() == 0 || results.Len() == 1 && IsError(results.At(0).Type()))
}

func Pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// StructField returns field i of the struct that t is or points to.
func StructField(t types.Type, i int) *types.Var {
	return CoreType(Pointee(CoreType(t))).(*types.Struct).Field(i)
}

// CoreType returns the underlying type of t, or for a type parameter that of its first term.
func CoreType(t types.Type) types.Type {
	if !IsTypeParam(t) {
		return t.Underlying()
	}
	if core := firstTerm(t.Underlying()); core != nil {
		return core
	}
	return t.Underlying()
}

func firstTerm(t types.Type) types.Type {
	switch u := t.Underlying().(type) {
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			if core := firstTerm(embedded); core != nil {
				return core
			}
		}
		return nil
	case *types.Union:
		return firstTerm(u.Term(0).Type())
	default:
		return u
	}
}

// ErrorIndex returns the index of sig's trailing error, or -1.
func ErrorIndex(sig *types.Signature) int {
	if n := sig.Results().Len(); n > 0 && IsError(sig.Results().At(n-1).Type()) {
		return n - 1
	}
	return -1
}

func IsFunc(t types.Type) bool {
	_, ok := t.Underlying().(*types.Signature)
	return ok
}

func IsStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

func IsInterfaceOrFunc(t types.Type) bool { return IsFunc(t) || types.IsInterface(t) }

func IsBytes(t types.Type) bool {
	slice, ok := t.Underlying().(*types.Slice)
	return ok && IsKind(slice.Elem(), types.Byte)
}

// RangeOfType returns the values of an integer type. One whose size depends on the machine is taken to have 64 bits.
func RangeOfType(t types.Type) summary.Range {
	bits := 8 * (&types.StdSizes{WordSize: 8, MaxAlign: 8}).Sizeof(t)
	switch isUnsigned := BasicInfo(t)&types.IsUnsigned != 0; {
	case isUnsigned && bits == 64:
		return summary.AtLeast(0)
	case isUnsigned:
		return summary.Range{Lo: 0, Hi: 1<<bits - 1}
	}
	return summary.Range{Lo: -1 << (bits - 1), Hi: -(-1<<(bits-1) + 1)}
}
