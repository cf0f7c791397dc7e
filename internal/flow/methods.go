package flow

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// methodReleases reports whether a method of t can release or hand on what is at path from its receiver.
func (p *Package) methodReleases(t types.Type, key string, path []summary.Step) bool {
	if key == summary.Call {
		return false
	}
	method := p.methodNamed(t, key[1:])
	if method == nil {
		return true
	}
	for _, subject := range p.summaryOf(method).Subjects {
		if subject.Place.Root != summary.Param || subject.Place.Index != 0 {
			continue
		}
		e := unite(subject.Cases)
		isPrefix, whole := comparePaths(subject.Place.Path, path)
		deeper, _ := comparePaths(path, subject.Place.Path)
		if e.Delta < 0 && (deeper && p.isRealRelease(subject.Release) || isPrefix && !whole) || isPrefix && e.Escapes && subject.Place.Depth() > 0 {
			return true
		}
	}
	return method.fn != nil && p.local(method.fn).pending && p.rules.IsReleaseMethod(key[1:])
}

// methodSurelyReleases reports whether a method of t releases what is at path whenever it returns.
func (p *Package) methodSurelyReleases(t types.Type, key string, path []summary.Step) bool {
	return slices.ContainsFunc(p.summaryOf(p.methodNamed(t, key[1:])).Subjects, func(subject summary.Subject) bool {
		_, whole := comparePaths(subject.Place.Path, path)
		return whole && subject.Place.Root == summary.Param && subject.Place.Index == 0 && p.isRealRelease(subject.Release) &&
			!slices.ContainsFunc(subject.Cases, func(c summary.Case) bool { return c.Way == summary.Returns && (c.Delta >= 0 || c.Vague) })
	})
}

// isOption reports whether t is there to pass on what is at path, as a functional
// option is: its one method puts that in an argument, or is a function that does.
func (p *Package) isOption(t types.Type, path []summary.Step) bool {
	if isFunc(t) {
		return true
	}
	methods := p.ssa.Prog.MethodSets.MethodSet(t)
	if methods.Len() != 1 {
		return false
	}
	return slices.ContainsFunc(p.summaryOf(p.methodOf(t, methods.At(0).Obj().(*types.Func))).Subjects, func(subject summary.Subject) bool {
		isPrefix, _ := comparePaths(subject.Place.Path, path)
		return isPrefix && subject.Place.Root == summary.Param && subject.Place.Index == 0 &&
			slices.ContainsFunc(unite(subject.Cases).Holders, func(h summary.Place) bool { return h.Root == summary.Result || h.Index > 0 })
	})
}

// isRealRelease reports whether key is a release by some rule, and not only shaped like one.
func (p *Package) isRealRelease(key string) bool {
	return key != "" && (key[0] != '.' || p.rules.IsReleaseMethod(key[1:]))
}

// comparePaths reports whether the fields and elements of a are a prefix of b's, and whether they are all of them.
func comparePaths(a, b []summary.Step) (prefix, whole bool) {
	selects := func(s summary.Step) bool { return s.Kind == summary.Field || s.Kind == summary.Element }
	for _, step := range a {
		if !selects(step) {
			continue
		}
		i := slices.IndexFunc(b, selects)
		if i < 0 || b[i].Kind != step.Kind || b[i].Name != step.Name {
			return false, false
		}
		b = b[i+1:]
	}
	return true, !slices.ContainsFunc(b, selects)
}

// releasingMethods returns the keys of the methods of t that could release something.
func (p *Package) releasingMethods(t types.Type) []string {
	if _, isFunc := t.Underlying().(*types.Signature); isFunc {
		return []string{summary.Call}
	}
	var keys []string
	for m := range p.ssa.Prog.MethodSets.MethodSet(t).Methods() {
		if name := m.Obj().Name(); p.rules.IsReleaseMethod(name) || closesByShape(m.Type().(*types.Signature)) && (token.IsExported(name) || m.Obj().Pkg() == p.ssa.Pkg) {
			keys = append(keys, "."+name)
		}
	}
	return keys
}

func (p *Package) methodNamed(t types.Type, name string) *callee {
	selection := p.ssa.Prog.MethodSets.MethodSet(t).Lookup(p.ssa.Pkg, name)
	if selection == nil {
		return nil
	}
	return p.methodOf(t, selection.Obj().(*types.Func))
}

// offersRelease reports whether a handle of pair can be released as a value of type t.
func (p *Package) offersRelease(t types.Type, pair *rules.Pair) bool {
	return !p.hasMethodRelease(pair) || isTypeParam(t) ||
		slices.ContainsFunc(p.releasingMethods(t), func(key string) bool { return p.isReleaseOf(pair, key) })
}

// hasMethodRelease reports whether the first release of pair is a method of the handle.
func (p *Package) hasMethodRelease(pair *rules.Pair) bool {
	if len(pair.Releases) == 0 {
		return false
	}
	first := pair.Releases[0]
	return first[0] == '(' && p.rules.ReleasedByMethod(pair, first[strings.LastIndexByte(first, '.')+1:])
}

// releaserOf names a function of the package that takes a result of fn and releases the handle at a place in it.
func (p *Package) releaserOf(fn *ssa.Function, at summary.Place, pair *rules.Pair) string {
	t := fn.Signature.Results().At(at.Index).Type()
	direct := p.hasMethodRelease(pair) && !slices.ContainsFunc(at.Path, func(s summary.Step) bool {
		return s.Kind != summary.Deref && !token.IsExported(s.Name)
	})
	if _, named := types.Unalias(pointee(t)).(*types.Named); !named || cgo.IsType(pointee(t)) || direct {
		return ""
	}
	name := ""
	for _, other := range p.funcs {
		if len(other.Blocks) == 0 || name != "" && !token.IsExported(other.Name()) || len(other.Params) != 1 || !types.Identical(other.Params[0].Type(), t) {
			continue
		}
		if slices.ContainsFunc(p.summaryOf(p.calleeOf(other)).Subjects, func(s summary.Subject) bool {
			_, whole := comparePaths(s.Place.Path, at.Path)
			return whole && p.isReleaseOf(pair, s.Release) && effectOfKey(pair, s.Release) == 0 && unite(s.Cases).Delta < 0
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
