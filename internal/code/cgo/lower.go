package cgo

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
)

// Lower makes a file that imports "C" fit for the type checker, given the
// declarations that cgo made for its package. Unlike cgo it keeps every
// position: each C.name becomes cgo's name for it, in parentheses of the same extent.
func Lower(f *ast.File, declared func(goName string) bool) {
	f.Imports = slices.DeleteFunc(f.Imports, IsImport)
	withErrno := map[ast.Expr]bool{}
	called := map[ast.Expr]bool{}
	astutil.Apply(f, func(c *astutil.Cursor) bool {
		switch n := c.Node().(type) {
		case *ast.GenDecl:
			if n.Tok != token.IMPORT {
				break
			}
			if n.Specs = slices.DeleteFunc(n.Specs, func(s ast.Spec) bool { return IsImport(s.(*ast.ImportSpec)) }); len(n.Specs) == 0 {
				c.Delete()
			}
			return false
		case *ast.AssignStmt:
			withErrno[soleCallee(n.Rhs)] = len(n.Lhs) == 2
		case *ast.ValueSpec:
			withErrno[soleCallee(n.Values)] = len(n.Names) == 2
		case *ast.CallExpr:
			called[ast.Unparen(n.Fun)] = true
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok && x.Name == "C" {
				c.Replace(&ast.ParenExpr{Lparen: n.Pos(), X: lowered(n, called[n], withErrno[n], declared), Rparen: n.End() - 1})
				return false
			}
		}
		return true
	}, nil)
}

// IsImport reports whether spec imports "C".
func IsImport(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }

// Stub returns the name of the function that cgo declares for a C function.
func Stub(name string) string {
	if name == "malloc" {
		name = "_CMalloc"
	}
	return "_Cfunc_" + name
}

func soleCallee(values []ast.Expr) ast.Expr {
	if len(values) == 1 {
		if call, ok := ast.Unparen(values[0]).(*ast.CallExpr); ok {
			return ast.Unparen(call.Fun)
		}
	}
	return nil
}

func lowered(n *ast.SelectorExpr, called, withErrno bool, declared func(string) bool) ast.Expr {
	name := n.Sel.Name
	ident := func(goName string) *ast.Ident { return &ast.Ident{NamePos: n.Pos(), Name: goName} }
	for _, prefix := range []string{"_Ctype_", "_Ciconst_", "_Cfconst_", "_Csconst_"} {
		if declared(prefix + name) {
			return ident(prefix + name)
		}
	}
	switch {
	case withErrno:
		return ident("_C2func_" + name)
	case called:
		return ident(Stub(name))
	case declared("_Cvar_" + name):
		return &ast.StarExpr{Star: n.Pos(), X: ident("_Cvar_" + name)}
	case declared("_Cmacro_" + name):
		return &ast.CallExpr{Fun: ident("_Cmacro_" + name), Lparen: token.NoPos, Rparen: n.End() - 1}
	case declared("_Cfpvar_fp_" + name):
		return ident("_Cfpvar_fp_" + name)
	}
	return ident("uint32") // cgo declares nothing for an enum
}
