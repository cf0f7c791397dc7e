package owner

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// ReleaseOffered returns the method, or the call, with which a caller releases the
// handle at a place in a result of type t. It prefers the one with the least effect.
func (o *Owners) ReleaseOffered(t types.Type, at summary.Place, pair *rules.Pair) (summary.Release, rules.Effect) {
	if len(at.Path) == 0 {
		return summary.Release{}, 0
	}
	keys := slices.Clone(at.Path[0].Methods)
	if at.Path[0].Kind != summary.Wrap {
		keys = slices.DeleteFunc(o.Model.ReleasingMethods(t), func(key summary.Release) bool { return !o.MethodReleases(t, key, at.Path) })
	}
	if len(keys) == 0 {
		return summary.Release{}, 0
	}
	rank := func(key summary.Release) int {
		if o.Model.IsRealRelease(key) {
			return 0
		}
		return 1
	}
	best := slices.MinFunc(keys, func(a, b summary.Release) int {
		return cmp.Or(cmp.Compare(o.effectOfMethod(t, a, pair), o.effectOfMethod(t, b, pair)), rank(a)-rank(b))
	})
	return best, o.effectOfMethod(t, best, pair)
}

// effectOfMethod returns the greatest effect that a method of t can have on a handle of pair.
func (o *Owners) effectOfMethod(t types.Type, key summary.Release, pair *rules.Pair) rules.Effect {
	effect := model.EffectOfKey(pair, key)
	if key == summary.Call {
		return effect
	}
	if method := o.Model.MethodNamed(t, key.Name); method != nil {
		for _, op := range method.Ops {
			effect = max(effect, op.Effect)
		}
		for _, subject := range o.Model.SummaryOf(method).Subjects {
			effect = max(effect, model.EffectOfKey(pair, subject.Release))
		}
	}
	return effect
}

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
		if takesOnly(fn, t) && (len(at.Path) > 0 || !usesBeforeRelease(fn)) && o.alwaysReleases(fn, at, pair) {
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

func isUnexported(fn *ssa.Function) bool { return !token.IsExported(fn.Name()) }

// takesOnly reports whether fn is a declared function of one parameter of type t that returns at most a status.
func takesOnly(fn *ssa.Function, t types.Type) bool {
	results := fn.Signature.Results()
	if len(fn.Blocks) == 0 || fn.Signature.Recv() != nil || len(fn.Params) != 1 || results.Len() > 1 {
		return false
	}
	return types.Identical(fn.Params[0].Type(), t) && (results.Len() == 0 || ir.ReportsOn(results.At(0).Type()))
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
	return c.Fn != nil && slices.ContainsFunc(o.Model.SummaryOf(c).Subjects, func(s summary.Subject) bool {
		_, whole := summary.ComparePaths(s.Place.Path, at.Path)
		keeps := func(c summary.Case) bool { return c.Way == summary.Returns && c.Delta >= 0 }
		isPlain := o.Model.IsReleaseOf(pair, s.Release) && s.Release != summary.Take && model.EffectOfKey(pair, s.Release) == 0
		return s.Place.Root == summary.Param && whole && isPlain && !slices.ContainsFunc(s.Cases, keeps)
	})
}
