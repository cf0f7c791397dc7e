package owner

import (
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

// MethodReleases reports whether a method of t can release or hand on what is at path from its receiver.
func (o *Owners) MethodReleases(t types.Type, key summary.Release, path []summary.Step) bool {
	if key == summary.Call {
		return false
	}
	method := o.Model.MethodNamed(t, key.Name)
	if method == nil {
		return true
	}
	for _, subject := range o.Model.SummaryOf(method).Subjects {
		if subject.Place.Root != summary.Param || subject.Place.Index != 0 {
			continue
		}
		e := summary.Unite(subject.Cases)
		isPrefix, whole := summary.ComparePaths(subject.Place.Path, path)
		deeper, _ := summary.ComparePaths(path, subject.Place.Path)
		if e.Delta < 0 && (deeper && o.Model.IsRealRelease(subject.Release) || isPrefix && !whole) || isPrefix && e.Escapes && subject.Place.Depth() > 0 {
			return true
		}
	}
	return method.Fn != nil && o.Model.Summaries.Local(method.Fn).Pending && o.Model.Rules.IsReleaseMethod(key.Name)
}

// MethodSurelyReleases reports whether a method of t releases what is at path whenever it returns.
func (o *Owners) MethodSurelyReleases(t types.Type, key summary.Release, path []summary.Step) bool {
	return slices.ContainsFunc(o.Model.SummaryOf(o.Model.MethodNamed(t, key.Name)).Subjects, func(subject summary.Subject) bool {
		_, whole := summary.ComparePaths(subject.Place.Path, path)
		return whole && subject.Place.Root == summary.Param && subject.Place.Index == 0 && o.Model.IsRealRelease(subject.Release) &&
			!slices.ContainsFunc(subject.Cases, func(c summary.Case) bool { return c.Way == summary.Returns && (c.Delta >= 0 || c.Vague) })
	})
}

// IsOption reports whether t is there to pass on what is at path, as a functional
// option is: its one method puts that in an argument, or is a function that does.
func (o *Owners) IsOption(t types.Type, path []summary.Step) bool {
	if ir.IsFunc(t) {
		return true
	}
	methods := o.IR.SSA.Prog.MethodSets.MethodSet(t)
	if methods.Len() != 1 {
		return false
	}
	return slices.ContainsFunc(o.Model.SummaryOf(o.Model.MethodOf(t, methods.At(0).Obj().(*types.Func))).Subjects, func(subject summary.Subject) bool {
		isPrefix, _ := summary.ComparePaths(subject.Place.Path, path)
		return isPrefix && subject.Place.Root == summary.Param && subject.Place.Index == 0 &&
			slices.ContainsFunc(summary.Unite(subject.Cases).Holders, func(h summary.Place) bool { return h.Root == summary.Result || h.Index > 0 })
	})
}

// ReleaserOf names a function of the package that takes a result of fn and releases the handle at a place in it.
func (o *Owners) ReleaserOf(fn *ssa.Function, at summary.Place, pair *rules.Pair) string {
	t := fn.Signature.Results().At(at.Index).Type()
	direct := o.Model.HasMethodRelease(pair) && !slices.ContainsFunc(at.Path, func(s summary.Step) bool {
		return s.Kind != summary.Deref && !token.IsExported(s.Name)
	})
	if _, named := types.Unalias(ir.Pointee(t)).(*types.Named); !named || cgo.IsType(ir.Pointee(t)) || direct {
		return ""
	}
	name := ""
	for _, other := range o.IR.Funcs {
		if len(other.Blocks) == 0 || name != "" && !token.IsExported(other.Name()) || len(other.Params) != 1 || !types.Identical(other.Params[0].Type(), t) {
			continue
		}
		if slices.ContainsFunc(o.Model.SummaryOf(o.Model.CalleeOf(other)).Subjects, func(s summary.Subject) bool {
			_, whole := summary.ComparePaths(s.Place.Path, at.Path)
			return whole && o.Model.IsReleaseOf(pair, s.Release) && model.EffectOfKey(pair, s.Release) == 0 && summary.Unite(s.Cases).Delta < 0
		}) {
			if name = other.Name(); other.Signature.Recv() != nil {
				name = "." + name
			}
			if token.IsExported(other.Name()) {
				break
			}
		}
	}
	return name
}
