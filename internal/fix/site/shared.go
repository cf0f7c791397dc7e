package site

import (
	"go/ast"
	"go/types"

	"github.com/pairlint/pairlint/internal/fix/syntax"
)

// IsShared reports whether the operation at the top of e reads or writes memory that other code can reach.
func (s *Site) IsShared(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		v, ok := s.Info.Uses[e].(*types.Var)
		if !ok || v.IsField() || v.Kind() == types.PackageVar && syntax.IsError(v.Type()) {
			return false
		}
		return !syntax.DeclaredIn(v, s.Enclosing) || s.isAliased(v)
	case *ast.SelectorExpr:
		return s.Info.Selections[e] != nil && s.Info.Selections[e].Indirect()
	case *ast.IndexExpr, *ast.StarExpr:
		return !s.Info.Types[e].IsType()
	}
	return false
}

// isAliased reports whether a local variable can change in a call. A deferred literal runs too late for that.
func (s *Site) isAliased(v *types.Var) bool {
	for e := range syntax.All[ast.Expr](s.Body) {
		call, isCall := e.(*ast.CallExpr)
		switch {
		case syntax.AddressOf(e) != nil && s.Root(e) == v, isCall && s.TakesAddressOfReceiver(call) && s.Root(s.Receiver(call)) == v:
			return true
		case syntax.Is[*ast.FuncLit](e) && s.DeferOf(e, s.Enclosing) == nil && e != s.Enclosing && s.Mentions(e, v):
			return true
		}
	}
	return false
}
