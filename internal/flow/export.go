package flow

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// export summarizes the functions that another package can call.
func (a *analysis) export() {
	for _, fn := range a.in.Funcs {
		obj, ok := fn.Object().(*types.Func)
		switch {
		case !ok || !a.in.Callable(obj):
		case len(fn.Blocks) == 0:
			a.out.Summaries[obj] = model.WithoutBody(fn.Signature)
		default:
			if sum := a.exported(fn); !sum.IsZero() {
				a.out.Summaries[obj] = sum
			}
		}
	}
}

// exported returns the summary of fn as importers need it.
func (a *analysis) exported(fn *ssa.Function) *summary.Function {
	sum := *a.Local(fn).Summary
	sum.Acquires = slices.DeleteFunc(slices.Clone(a.Acquires(fn)), func(first summary.Acquire) bool {
		// A package that hides a raw handle and never releases one means it to last.
		if pair := a.Model.Rules.Pair(first.Pair); pair.Builtin && !pair.ByCall && !a.Model.HasMethodRelease(pair) && first.On == nil && !a.Owners.IsEverReleased(pair) &&
			!strings.HasPrefix(first.Origin, "C.") {
			return true
		}
		// What a method puts in its own unexported fields is its package's to release.
		return first.On == nil && slices.ContainsFunc(first.Cases[0].Holders, func(h summary.Place) bool {
			return h.Root != summary.Result && slices.ContainsFunc(h.Path, a.Owners.Fields.Owns)
		})
	})
	return sum.Export(a.Owners.Sealed)
}
