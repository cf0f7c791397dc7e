package ir

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// ErrorIndex returns the index of sig's trailing error, or -1.
func ErrorIndex(sig *types.Signature) int {
	if n := sig.Results().Len(); n > 0 && IsError(sig.Results().At(n-1).Type()) {
		return n - 1
	}
	return -1
}

// ReportsFailure reports whether the last result of fn is an error or a bool, with which it can say that it failed.
func ReportsFailure(fn *ssa.Function) bool {
	results := fn.Signature.Results()
	return ErrorIndex(fn.Signature) >= 0 || results.Len() > 0 && IsBool(results.At(results.Len()-1).Type())
}

// ReportsOn reports whether a result of type t can tell a caller which way was taken.
func ReportsOn(t types.Type) bool { return IsBool(t) || IsNilable(t) || IsInteger(t) }

// ClosesByShape reports whether a method could be a release: it takes nothing
// but perhaps a context, and returns nothing but perhaps an error.
func ClosesByShape(sig *types.Signature) bool {
	params, results := sig.Params(), sig.Results()
	takesNothing := params.Len() == 0 || params.Len() == 1 && isContext(params.At(0).Type())
	returnsNothing := results.Len() == 0 || results.Len() == 1 && IsError(results.At(0).Type())
	return takesNothing && returnsNothing
}

// IsStep reports whether a method has the shape of an iterator's Next, which is made to be called in a loop.
func IsStep(sig *types.Signature) bool {
	return sig.Params().Len() == 0 && sig.Results().Len() == 1 && IsBool(sig.Results().At(0).Type())
}
