package survey

import (
	"go/types"
	"maps"
	"slices"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/infer/words"
)

func isDelete(fn function) bool { return words.HasAny(wordsOf(fn.name), "delete") }

// rival returns another function that takes just what release does and is named as one
// that only frees or closes it. A type needs no second way to be freed, so
// where there is one, a "delete" or "destroy" is likely to do more.
func (in *inference) rival(release function) (function, bool) {
	handle := operandType(release)
	if handle == nil || !isDeclared(handle) {
		return function{}, false
	}
	isPlain := func(fn function) bool {
		name := wordsOf(fn.name)
		// A much longer name has the word for another reason: options_get_close_on_exec.
		if fn.name == release.name || len(name) > len(wordsOf(release.name))+1 {
			return false
		}
		return words.HasAny(name, freeingWords...) || words.HasAny(name, "close") || words.HasAny(name, "destroy") && isDelete(release)
	}
	for m := range types.NewMethodSet(addressed(handle)).Methods() {
		if fn := goFunction(m.Obj().(*types.Func)); fn.Sig.Params().Len() == 0 && isPlain(fn) && len(wordsOf(fn.name)) == 1 {
			return fn, true
		}
	}
	for _, fn := range in.ofOneOperand() {
		if types.Identical(operandType(fn), handle) && isPlain(fn) {
			return fn, true
		}
	}
	return function{}, false
}

// ofOneOperand returns the functions, and no methods, that have one parameter. Ask once all are seen.
func (in *inference) ofOneOperand() []function {
	if in.unary == nil {
		in.unary = []function{}
		for _, name := range slices.Sorted(maps.Keys(in.functions)) {
			if fn := in.functions[name]; !fn.isMethod() && fn.Sig.Params().Len() == 1 {
				in.unary = append(in.unary, fn)
			}
		}
	}
	return in.unary
}

// weighRivals notes which candidates have a rival. One that frees takes the place of a
// release that is named "delete" or "destroy".
func (in *inference) weighRivals(candidates []Candidate) {
	for i := range candidates {
		c := &candidates[i]
		release, seen := in.functions[c.Release]
		if !seen || !words.HasAny(wordsOf(c.Release), "delete", "destroy") {
			continue
		}
		other, ok := in.rival(release)
		frees := words.HasAny(wordsOf(other.name), freeingWords...) || words.HasAny(wordsOf(other.name), "destroy")
		if ok && frees && !c.Deferred && in.unknown(other) {
			c.Release = other.name
		} else {
			c.Rival = ok
		}
	}
}

// operandType returns the type of the receiver, or else of the first parameter, or nil.
func operandType(fn function) types.Type {
	switch {
	case fn.isMethod():
		return fn.Sig.Recv().Type()
	case fn.Sig.Params().Len() > 0:
		return fn.Sig.Params().At(0).Type()
	}
	return nil
}

// isDeclared reports whether t, or what it points to, is a type of its own, and not one such as char that anything may have.
func isDeclared(t types.Type) bool {
	if ptr, ok := types.Unalias(t).(*types.Pointer); ok {
		t = ptr.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return false
	}
	_, isBasic := named.Underlying().(*types.Basic)
	return !isBasic || !cgo.IsType(named)
}

// yieldsData reports whether the first result of fn is a mere value: a string, or a
// struct or number from the standard library. A string can only name what outlives the call.
func yieldsData(fn function) bool {
	if fn.Sig.Results().Len() == 0 {
		return false
	}
	switch t := fn.Sig.Results().At(0).Type().Underlying().(type) {
	case *types.Pointer, *types.Interface, *types.Signature:
		return false
	case *types.Basic:
		if t.Info()&(types.IsString|types.IsBoolean|types.IsFloat) != 0 {
			return true
		}
	}
	return fn.isStandard()
}
