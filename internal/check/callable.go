package check

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// An api is the set of functions that an importer of a package can call.
type api struct {
	pkg      *types.Package
	callable map[*types.Func]bool
	seen     map[*types.Named]bool
}

// callable returns the exported functions of pkg, and the exported methods of
// the types that an importer can have a value of.
func callable(fset *token.FileSet, pkg *types.Package) map[*types.Func]bool {
	a := &api{pkg: pkg, callable: map[*types.Func]bool{}, seen: map[*types.Named]bool{}}
	for _, name := range pkg.Scope().Names() {
		if obj := pkg.Scope().Lookup(name); !isForTestsOnly(fset, obj) {
			a.addObject(obj)
		}
	}
	return a.callable
}

// isForTestsOnly reports whether obj is a test, or in a package of external tests.
func isForTestsOnly(fset *token.FileSet, obj types.Object) bool {
	if file := fset.File(obj.Pos()); file == nil || !strings.HasSuffix(file.Name(), "_test.go") {
		return false
	}
	fn, isFunc := obj.(*types.Func)
	return strings.HasSuffix(obj.Pkg().Name(), "_test") || isFunc && fn.Signature().Params().Len() <= 1 && fn.Signature().Results().Len() == 0 &&
		slices.ContainsFunc([]string{"Test", "Benchmark", "Fuzz", "Example"}, func(kind string) bool { return strings.HasPrefix(obj.Name(), kind) })
}

func (a *api) addObject(obj types.Object) {
	if field, ok := obj.(*types.Var); !obj.Exported() && (!ok || !field.Embedded()) {
		return
	}
	if fn, ok := obj.(*types.Func); ok {
		a.callable[fn] = true
	}
	a.addType(obj.Type())
}

func (a *api) addType(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			a.addType(arg)
		}
		if t = t.Origin(); t.Obj().Pkg() == a.pkg && !a.seen[t] {
			a.seen[t] = true
			for m := range t.Methods() {
				a.addObject(m)
			}
			a.addType(t.Underlying())
		}
	case *types.Struct:
		for f := range t.Fields() {
			a.addObject(f)
		}
	case *types.Interface:
		for m := range t.ExplicitMethods() {
			a.addObject(m)
		}
		for embedded := range t.EmbeddedTypes() {
			a.addType(embedded)
		}
	case *types.Signature:
		for _, tuple := range []*types.Tuple{t.Params(), t.Results()} {
			for v := range tuple.Variables() {
				a.addType(v.Type())
			}
		}
	case *types.Map:
		a.addType(t.Key())
		a.addType(t.Elem())
	case interface{ Elem() types.Type }:
		a.addType(t.Elem())
	}
}
