package summarize

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// resultsOf says what each result is on every return, or returns nil if nothing is known of any.
func (z *Summarizer) resultsOf(r *interp.Machine) []summary.Value {
	if !r.Work.Tracked.Seeded || z.defersRecover(r.Fn) {
		return nil
	}
	results := make([]summary.Value, r.Fn.Signature.Results().Len())
	informative := false
	for i := range results {
		if !ir.ReportsOn(r.Fn.Signature.Results().At(i).Type()) && r.Work.Merged {
			continue
		}
		results[i] = commonResult(r.Outcomes, i)
		if r.Work.Merged && mayMergeTypes(r.Fn, i) {
			results[i].Type = ""
		}
		informative = informative || results[i] != summary.Value{}
	}
	if !informative {
		return nil
	}
	return results
}

// mayMergeTypes reports whether some return of fn gives for result i a value, such as a variable,
// whose dynamic type can differ between paths that were merged.
func mayMergeTypes(fn *ssa.Function, i int) bool {
	return slices.ContainsFunc(ir.Returns(fn), func(ret *ssa.Return) bool {
		switch ir.Returned(ret, i).(type) {
		case *ssa.MakeInterface, *ssa.Const, *ssa.Call, *ssa.Extract:
			return false
		}
		return true
	})
}

// commonResult returns what the returns agree on. A nil result has no say in the type, or in whether it is fresh.
func commonResult(outcomes []*interp.Outcome, i int) summary.Value {
	var common summary.Value
	var same *summary.Place
	seen, seenNonNil := false, false
	for _, o := range outcomes {
		if o.Way != summary.Returns {
			continue
		}
		v := o.Results[i]
		if !seen {
			same, seen = v.Same, true
		} else if same != nil && (v.Same == nil || !same.Equal(*v.Same)) {
			same = nil
		}
		switch {
		case o.NilResults[i]:
		case !seenNonNil:
			common, seenNonNil = v, true
		case v.Type != common.Type:
			common.Type = ""
			fallthrough
		default:
			common.Fresh, common.Kept = common.Fresh && v.Fresh, common.Kept || v.Kept
		}
	}
	common.Same = same
	return common
}
