package owner

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// ReleaseOffered returns the method, or the call, with which a caller releases the handle at a place in a result
// of type t, or the zero release. It prefers the one with the least effect, as Rollback to Commit, and then a real release.
func (o *Owners) ReleaseOffered(t types.Type, at summary.Place, pair *rules.Pair) (summary.Release, rules.Effect) {
	if len(at.Path) == 0 {
		return summary.Release{}, 0
	}
	keys := slices.Clone(at.Path[0].Methods)
	if at.Path[0].Kind != summary.Wrap {
		keys = slices.DeleteFunc(o.Model.ReleasingMethods(t), func(key summary.Release) bool {
			return !o.MethodReleases(t, key, at.Path)
		})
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
			if op.Pair == pair || !method.Abstract { // an interface's Close is the release of many pairs
				effect = max(effect, op.Effect)
			}
		}
		for _, subject := range o.Model.SummaryOf(method).Subjects {
			effect = max(effect, model.EffectOfKey(pair, subject.Release))
		}
	}
	return effect
}

// ReleaserOf names a function of the package that takes a result of fn and releases the handle at a place in it,
// for messages. A method's name has a dot before it. It prefers an exported one. It returns "" if there is none,
// or if the caller needs none because it can write result.File.Close().
func (o *Owners) ReleaserOf(fn *ssa.Function, at summary.Place, pair *rules.Pair) string {
	t := fn.Signature.Results().At(at.Index).Type()
	isHidden := func(s summary.Step) bool { return s.Kind != summary.Deref && !token.IsExported(s.Name) }
	if o.Model.HasMethodRelease(pair) && !slices.ContainsFunc(at.Path, isHidden) {
		return ""
	}
	// A function that takes a []byte, or a type of C's, is not there for this result.
	if _, named := types.Unalias(ir.Pointee(t)).(*types.Named); !named || cgo.IsType(ir.Pointee(t)) {
		return ""
	}
	releases := func(s summary.Subject) bool {
		return isSamePath(s.Place.Path, at.Path) && o.isPlainRelease(pair, s.Release) && summary.Unite(s.Cases).Delta < 0
	}
	name := ""
	for _, other := range o.IR.Funcs {
		if name != "" && isUnexported(other) || !hasOnlyParam(other, t) {
			continue
		}
		if !slices.ContainsFunc(o.Model.SummaryOf(o.Model.CalleeOf(other)).Subjects, releases) {
			continue
		}
		name = other.Name()
		if other.Signature.Recv() != nil {
			name = "." + name
		}
		if !isUnexported(other) {
			break
		}
	}
	return name
}

func isUnexported(fn *ssa.Function) bool { return !token.IsExported(fn.Name()) }

// hasOnlyParam reports whether fn has a body, and one parameter or receiver, of type t.
func hasOnlyParam(fn *ssa.Function, t types.Type) bool {
	return len(fn.Blocks) > 0 && len(fn.Params) == 1 && types.Identical(fn.Params[0].Type(), t)
}
