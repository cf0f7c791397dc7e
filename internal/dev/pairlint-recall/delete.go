package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// without returns text with a stand-in for each of its releases. Every line keeps its number.
func without(text string, releases []*release) string {
	for _, r := range slices.Backward(slices.SortedFunc(slices.Values(releases), (*release).compare)) {
		lineEnds := strings.Repeat("\n", strings.Count(text[r.start:r.end], "\n"))
		text = text[:r.start] + r.standIn + lineEnds + text[r.end:]
	}
	return text
}

// standIn returns a declaration that uses the variables and imports of stmt, which is at pos in pkg, so that the
// file compiles without it. For "C.free(unsafe.Pointer(p))" that is
//
//	const _ = len([...]interface{}{(*unsafe.Pointer)(nil), p})
//
// A constant is never evaluated, and leaves no trace in SSA. With "_ = p" a function literal would still capture p.
func standIn(stmt ast.Stmt, pkg *types.Package, pos token.Pos) string {
	lookup := func(name string) types.Object {
		_, o := pkg.Scope().Innermost(pos).LookupParent(name, pos)
		return o
	}
	var uses []string
	for n := range ast.Preorder(stmt) {
		switch n := n.(type) {
		case *ast.Ident:
			// A field's name may find a variable too, whose use does no harm.
			if _, ok := lookup(n.Name).(*types.Var); ok {
				uses = append(uses, n.Name)
			}
		case *ast.SelectorExpr:
			if imported, ok := lookup(types.ExprString(n.X)).(*types.PkgName); ok {
				uses = append(uses, useOf(imported, n.Sel.Name))
			}
		}
	}
	builtin := "len"
	if _, ok := lookup(builtin).(*types.Builtin); !ok { // bindings to C often have a variable of that name
		builtin = "cap"
	}
	return fmt.Sprintf("const _ = %s([...]interface{}{%s})", builtin, strings.Join(uses, ", "))
}

// useOf returns a value that names a member of an imported package, and calls nothing.
func useOf(imported *types.PkgName, member string) string {
	switch imported.Imported().Scope().Lookup(member).(type) {
	case *types.TypeName:
		return fmt.Sprintf("(*%s.%s)(nil)", imported.Name(), member)
	case *types.Builtin: // such as unsafe.Add, which is no value
		return useOf(imported, "Pointer")
	}
	return imported.Name() + "." + member
}
