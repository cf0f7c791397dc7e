package flow

import (
	"go/types"
	"strings"

	"github.com/pairlint/pairlint/internal/code/cgo"
)

var errorType = types.Universe.Lookup("error").Type()

func isError(t types.Type) bool { return t == errorType || types.Unalias(t) == errorType }

func basicInfo(t types.Type) types.BasicInfo {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Info()
	}
	return 0
}

func isKind(t types.Type, kind types.BasicKind) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Kind() == kind
}

func isBool(t types.Type) bool { return basicInfo(t)&types.IsBoolean != 0 }

func isInteger(t types.Type) bool { return basicInfo(t)&types.IsInteger != 0 }

func isNilable(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Interface, *types.Slice, *types.Map, *types.Chan, *types.Signature:
		return true
	}
	return isKind(t, types.UnsafePointer)
}

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// isNamed reports whether t is the type name, or one whose name starts so, of the package path.
func isNamed(t types.Type, path, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == path && strings.HasPrefix(named.Obj().Name(), name)
}

// canHold reports whether a value of type t can be a handle or lead to one.
// Plain integers, which can be descriptors, count only if asked for: there are
// too many of them in fields.
func canHold(t types.Type, integers bool) bool { return t == nil || holds(t, integers, 0) }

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
	return !isError(t) && !isNamed(t, "context", "Context")
}

// closesByShape reports whether a method could be a release: it takes nothing
// but perhaps a context, and returns nothing but perhaps an error.
func closesByShape(sig *types.Signature) bool {
	params, results := sig.Params(), sig.Results()
	return (params.Len() == 0 || params.Len() == 1 && isNamed(params.At(0).Type(), "context", "Context")) &&
		(results.Len() == 0 || results.Len() == 1 && isError(results.At(0).Type()))
}

// hasRelease reports whether t has a method that is some pair's release.
func (p *Package) hasRelease(t types.Type) bool {
	has, ok := p.releasable[t]
	if !ok {
		for m := range p.ssa.Prog.MethodSets.MethodSet(t).Methods() {
			has = has || p.rules.IsReleaseMethod(m.Obj().Name())
		}
		p.releasable[t] = has
	}
	return has
}

// looksLikeHandle reports whether values of type t are commonly released: by a method, by a call, or in C.
func (p *Package) looksLikeHandle(t types.Type) bool {
	return t == nil || isFunc(t) || isInteger(t) || isKind(t, types.UnsafePointer) || cgo.IsType(pointee(t)) || p.hasRelease(t)
}

// onlyBorrows reports whether t is an interface that has methods and no
// release, such as io.Reader: whoever is given one is not expected to release it.
func (p *Package) onlyBorrows(t types.Type) bool {
	if t == nil || isTypeParam(t) {
		return false
	}
	iface, ok := t.Underlying().(*types.Interface)
	if !ok || iface.NumMethods() == 0 || p.hasRelease(t) {
		return false
	}
	for m := range iface.Methods() {
		if closesByShape(m.Signature()) {
			return false
		}
	}
	return true
}

func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// structField returns field i of the struct that t is or points to.
func structField(t types.Type, i int) *types.Var {
	return coreType(pointee(coreType(t))).(*types.Struct).Field(i)
}

// coreType returns the underlying type of t, or for a type parameter that of its first term.
func coreType(t types.Type) types.Type {
	if !isTypeParam(t) {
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

// errorIndex returns the index of sig's trailing error, or -1.
func errorIndex(sig *types.Signature) int {
	if n := sig.Results().Len(); n > 0 && isError(sig.Results().At(n-1).Type()) {
		return n - 1
	}
	return -1
}

func isFunc(t types.Type) bool {
	_, ok := t.Underlying().(*types.Signature)
	return ok
}

func isStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

func isInterfaceOrFunc(t types.Type) bool { return isFunc(t) || types.IsInterface(t) }

func isBytes(t types.Type) bool {
	slice, ok := t.Underlying().(*types.Slice)
	return ok && isKind(slice.Elem(), types.Byte)
}
