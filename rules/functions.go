package rules

import (
	"go/types"
	"iter"
	"strings"
)

// functionsNamed returns the functions and methods of pkg that n stands for.
func functionsNamed(pkg *types.Package, n name) []*types.Func {
	if n.recv == "" && !n.isPattern() {
		if fn, ok := pkg.Scope().Lookup(n.fn).(*types.Func); ok && n.inPackage(pathOf(pkg)) {
			return []*types.Func{fn}
		}
		return nil
	}
	var found []*types.Func
	for f, fn := range functions(pkg, strings.ReplaceAll(n.recv, variable, "*")) {
		if n.match(f) != nil {
			found = append(found, fn)
		}
	}
	return found
}

// functions yields the functions of pkg, and the methods, promoted ones too, of
// its types that match the pattern.
func functions(pkg *types.Package, typePattern string) iter.Seq2[name, *types.Func] {
	return func(yield func(name, *types.Func) bool) {
		for _, id := range pkg.Scope().Names() {
			switch obj := pkg.Scope().Lookup(id).(type) {
			case *types.Func:
				if !yield(funcName(obj), obj) {
					return
				}
			case *types.TypeName:
				if obj.IsAlias() || !glob(typePattern, id) {
					continue
				}
				t := obj.Type()
				if !types.IsInterface(t) {
					t = types.NewPointer(t)
				}
				for sel := range types.NewMethodSet(t).Methods() {
					if fn, ok := sel.Obj().(*types.Func); ok && !yield(methodName(t, fn.Name()), fn) {
						return
					}
				}
			}
		}
	}
}
