package flow

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// describeRelease tells the callers of a function how to release the handle at a place in its result.
func (j *judgement) describeRelease(a *summary.Acquire, at summary.Place) {
	p, pair := j.pkg, j.site.pair
	t := j.fn.Signature.Results().At(at.Index).Type()
	a.Release, a.Effect = p.releaseOffered(t, at, pair)
	if a.Release == "" {
		a.Release = p.releaserOf(j.fn, at, pair)
	}
	if a.Release != "" && a.Release[0] == '.' || a.Release == summary.Call || pair.ByCall {
		return
	}
	a.Wrapper = p.wrapperOf(t, at, pair)
	if inner := j.site.acquire; a.Wrapper == "" && inner != nil && passesOn(inner, at) {
		a.Wrapper = inner.Wrapper
	}
}

// passesOn reports whether the handle is at the same place in a result as it was in that of the acquire.
func passesOn(inner *summary.Acquire, at summary.Place) bool {
	return slices.ContainsFunc(inner.Cases[0].Holders, func(h summary.Place) bool {
		h.Index = at.Index
		return h.Equal(at)
	})
}

// releaseOffered returns the method, or the call, with which a caller releases the
// handle at a place in a result of type t. It prefers the one with the least effect.
func (p *Package) releaseOffered(t types.Type, at summary.Place, pair *rules.Pair) (string, rules.Effect) {
	if len(at.Path) == 0 {
		return "", 0
	}
	keys := slices.Clone(at.Path[0].Methods)
	if at.Path[0].Kind != summary.Wrap {
		keys = slices.DeleteFunc(p.releasingMethods(t), func(key string) bool { return !p.methodReleases(t, key, at.Path) })
	}
	if len(keys) == 0 {
		return "", 0
	}
	rank := func(key string) int {
		if p.isRealRelease(key) {
			return 0
		}
		return 1
	}
	best := slices.MinFunc(keys, func(a, b string) int {
		return cmp.Or(cmp.Compare(p.effectOfMethod(t, a, pair), p.effectOfMethod(t, b, pair)), rank(a)-rank(b))
	})
	return best, p.effectOfMethod(t, best, pair)
}

// effectOfMethod returns the greatest effect that a method of t can have on a handle of pair.
func (p *Package) effectOfMethod(t types.Type, key string, pair *rules.Pair) rules.Effect {
	effect := effectOfKey(pair, key)
	if key == summary.Call {
		return effect
	}
	if method := p.methodNamed(t, key[1:]); method != nil {
		for _, op := range method.Ops {
			effect = max(effect, op.Effect)
		}
		for _, subject := range p.summaryOf(method).Subjects {
			effect = max(effect, effectOfKey(pair, subject.Release))
		}
	}
	return effect
}

// wrapperOf returns the full name of a function of the package that is there to
// release the handle at a place in a value of type t, or "". An importer cannot call
// C.free, so it needs one. Of several, it takes an exported one, and then the shortest:
// a longer one is likely to do more than release.
func (p *Package) wrapperOf(t types.Type, at summary.Place, pair *rules.Pair) string {
	if p.hasMethodRelease(pair) {
		return ""
	}
	var found []*ssa.Function
	for _, fn := range p.funcs {
		if takesOnly(fn, t) && (len(at.Path) > 0 || !usesBeforeRelease(fn)) && p.alwaysReleases(fn, at, pair) {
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
		return cmp.Or(p.family(a).size-p.family(b).size, cmp.Compare(a.Name(), b.Name()))
	})
	return p.calleeOf(best).full
}

func isUnexported(fn *ssa.Function) bool { return !token.IsExported(fn.Name()) }

// takesOnly reports whether fn is a declared function of one parameter of type t that returns at most a status.
func takesOnly(fn *ssa.Function, t types.Type) bool {
	results := fn.Signature.Results()
	if len(fn.Blocks) == 0 || fn.Signature.Recv() != nil || len(fn.Params) != 1 || results.Len() > 1 {
		return false
	}
	return types.Identical(fn.Params[0].Type(), t) && (results.Len() == 0 || reportsOn(results.At(0).Type()))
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
func (p *Package) alwaysReleases(fn *ssa.Function, at summary.Place, pair *rules.Pair) bool {
	c := p.calleeOf(fn)
	return c.fn != nil && slices.ContainsFunc(p.summaryOf(c).Subjects, func(s summary.Subject) bool {
		_, whole := comparePaths(s.Place.Path, at.Path)
		keeps := func(c summary.Case) bool { return c.Way == summary.Returns && c.Delta >= 0 }
		isPlain := p.isReleaseOf(pair, s.Release) && s.Release != summary.Take && effectOfKey(pair, s.Release) == 0
		return s.Place.Root == summary.Param && whole && isPlain && !slices.ContainsFunc(s.Cases, keeps)
	})
}
