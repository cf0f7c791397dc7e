// Package cgo undoes cgo's rewriting: it maps the functions and calls that cgo
// generates back to the C names and call expressions that the user wrote.
package cgo

import (
	"go/types"
	"slices"
	"strings"
)

// Name returns the C name of the stub that cgo called goName, or "".
func Name(goName string) string {
	name, ok := strings.CutPrefix(goName, "_Cfunc_")
	if !ok {
		if name, ok = strings.CutPrefix(goName, "_C2func_"); !ok {
			return ""
		}
	}
	if name == "_CMalloc" {
		return "malloc"
	}
	return name
}

// IsGlue reports whether goName is one of cgo's own helpers, such as the
// pointer check, which neither keep nor use what they are given.
func IsGlue(goName string) bool {
	return strings.HasPrefix(goName, "_cgo") || strings.HasPrefix(goName, "_Cgo_")
}

// NeverNil reports whether cgo ends the process when the C function would return nil.
func NeverNil(name string) bool { return name == "malloc" || name == "CString" || name == "CBytes" }

// Signature returns the signature of a stub as C declares it: with no errno
// result, and no result for void.
func Signature(goName string, sig *types.Signature) *types.Signature {
	results := slices.Collect(sig.Results().Variables())
	if strings.HasPrefix(goName, "_C2func_") {
		results = results[:len(results)-1]
	}
	if len(results) == 1 {
		if named, ok := results[0].Type().(*types.Named); ok && named.Obj().Name() == "_Ctype_void" {
			results = nil
		}
	}
	return types.NewSignatureType(nil, nil, nil, sig.Params(), types.NewTuple(results...), false)
}

// IsType reports whether t is a type that C declares.
func IsType(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && strings.HasPrefix(named.Obj().Name(), "_Ctype_")
}
