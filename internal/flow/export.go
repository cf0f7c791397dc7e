package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// export summarizes the functions that another package can call, as far as that can ask.
func (a *analysis) export() {
	var objects []types.Object
	var summaries []*summary.Function
	for _, fn := range a.in.Funcs {
		if obj, ok := fn.Object().(*types.Func); ok && a.in.Callable(obj) {
			objects, summaries = append(objects, obj), append(summaries, a.exported(fn))
		}
	}
	if !a.IR.IsStandard(a.IR.SSA.Pkg) { // the packs name those of its interfaces that acquire
		for _, through := range a.IR.Indirections() {
			objects, summaries = append(objects, through), append(summaries, a.behind(through))
		}
	}
	reach := a.Owners.ReachOf(summaries)
	for i, sum := range summaries {
		sum.Subjects = slices.DeleteFunc(slices.Clone(sum.Subjects), func(s summary.Subject) bool { return !reach.Concerns(s) })
		if !sum.IsZero() {
			a.out.Summaries[objects[i]] = sum.Export(a.Owners.Sealed)
		}
	}
}

// behind returns what importers are told of a call through an interface's method, a field or a global.
func (a *analysis) behind(through types.Object) *summary.Function {
	sum := new(summary.Function)
	if method, ok := through.(*types.Func); ok {
		sum = a.Model.Behind(method)
	}
	sum.Acquires = a.Model.AcquiresBehind(through)
	return sum
}

// exported returns the summary of fn with the obligations that it passes to importers.
func (a *analysis) exported(fn *ssa.Function) *summary.Function {
	if len(fn.Blocks) == 0 {
		return model.WithoutBody(fn.Signature)
	}
	sum := *a.Local(fn).Summary
	sum.Acquires = slices.DeleteFunc(slices.Clone(a.Acquires(fn)), func(acquire summary.Acquire) bool {
		guess := a.Judge.HiddenFromImporters(acquire)
		for i := range a.rulings[fn].verdicts {
			if v := &a.rulings[fn].verdicts[i]; v.Pair.Name == acquire.Pair && v.Origin == acquire.Origin {
				v.Assumed |= guess
			}
		}
		return guess != 0
	})
	return &sum
}
