package flow

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// export summarizes the functions that another package can call.
func (p *Package) export() {
	for _, fn := range p.in.Funcs {
		obj, ok := fn.Object().(*types.Func)
		switch {
		case !ok || !p.in.Callable(obj):
		case len(fn.Blocks) == 0:
			p.out.Summaries[obj] = withoutBody(fn.Signature)
		default:
			if sum := p.exported(fn); !sum.IsZero() {
				p.out.Summaries[obj] = sum
			}
		}
	}
}

// exported returns the summary of fn as importers need it.
func (p *Package) exported(fn *ssa.Function) *summary.Function {
	sum := *p.local(fn).summary
	sum.Acquires = slices.DeleteFunc(slices.Clone(p.check(fn)), func(a summary.Acquire) bool {
		// A package that hides a raw handle and never releases one means it to last.
		if pair := p.rules.Pair(a.Pair); pair.Builtin && !pair.ByCall && !p.hasMethodRelease(pair) && a.On == nil && !p.isEverReleased(pair) &&
			!strings.HasPrefix(a.Origin, "C.") {
			return true
		}
		// What a method puts in its own unexported fields is its package's to release.
		return a.On == nil && slices.ContainsFunc(a.Cases[0].Holders, func(h summary.Place) bool {
			return h.Root != summary.Result && slices.ContainsFunc(h.Path, p.fields.owns)
		})
	})
	return sum.Export(p.sealed)
}
