package owner

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// WrapperOf returns the full name of a function of the package that is there to
// release the handle at a place in a value of type t, or "". An importer cannot call
// C.free, so it needs one. Of several, it takes an exported one, and then the shortest:
// a longer one is likely to do more than release.
func (o *Owners) WrapperOf(t types.Type, at summary.Place, pair *rules.Pair) string {
	if o.Model.HasMethodRelease(pair) {
		return ""
	}
	var found []*ssa.Function
	for _, fn := range o.IR.Funcs {
		if !takesOnly(fn, t) {
			continue
		}
		if len(at.Path) == 0 && usesBeforeRelease(fn) {
			continue // it consumes the handle, as one that copies a C string and frees it does
		}
		if o.alwaysReleases(fn, at, pair) {
			found = append(found, fn)
		}
	}
	if len(found) == 0 {
		return ""
	}
	if exported := slices.DeleteFunc(slices.Clone(found), isUnexported); len(exported) > 0 {
		found = exported
	}
	best := slices.MinFunc(found, func(a, b *ssa.Function) int {
		return cmp.Or(o.IR.Family(a).Size-o.IR.Family(b).Size, cmp.Compare(a.Name(), b.Name()))
	})
	return o.Model.CalleeOf(best).Full
}

// takesOnly reports whether fn is a declared function of one parameter of type t that returns at most a status.
func takesOnly(fn *ssa.Function, t types.Type) bool {
	if fn.Signature.Recv() != nil || !hasOnlyParam(fn, t) {
		return false
	}
	results := fn.Signature.Results()
	return results.Len() == 0 || results.Len() == 1 && ir.ReportsOn(results.At(0).Type())
}

// usesBeforeRelease reports whether fn does more with its parameter than test it and pass it on once.
func usesBeforeRelease(fn *ssa.Function) bool {
	decl, ok := fn.Syntax().(*ast.FuncDecl)
	if !ok {
		return true
	}
	uses := 0
	ast.Inspect(decl.Body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			_, isTested := n.X.(*ast.Ident)
			return !isTested || n.Op != token.EQL && n.Op != token.NEQ
		case *ast.Ident:
			if n.Name == fn.Params[0].Name() {
				uses++
			}
		}
		return true
	})
	return uses > 1
}

// alwaysReleases reports whether fn is written in Go, and releases
// what is at a place in its parameter by a release that has no effect.
func (o *Owners) alwaysReleases(fn *ssa.Function, at summary.Place, pair *rules.Pair) bool {
	c := o.Model.CalleeOf(fn)
	keeps := func(c summary.Case) bool { return c.Way == summary.Returns && c.Delta >= 0 }
	return c.Fn != nil && slices.ContainsFunc(o.Model.SummaryOf(c).Subjects, func(s summary.Subject) bool {
		isIt := s.Place.Root == summary.Param && isSamePath(s.Place.Path, at.Path)
		isPlain := o.isPlainRelease(pair, s.Release) && s.Release != summary.Take
		return isIt && isPlain && !slices.ContainsFunc(s.Cases, keeps)
	})
}
