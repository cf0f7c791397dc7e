package site

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/syntax"
)

// canHoist reports whether the acquire can move in front of its statement with no visible change of order.
func canHoist(s *Site) bool {
	if s.hasStatus() || syntax.Is[*ast.LabeledStmt](s.Stmt) {
		return false
	}
	first, always := true, true
	for n := range s.Outwards(s.Hoisted) {
		if n == s.Stmt {
			break
		}
		switch parent := s.Parent[n].(type) {
		case *ast.ForStmt:
			if n != parent.Init {
				return false
			}
		case *ast.BinaryExpr:
			always = always && (n == parent.X || parent.Op != token.LAND && parent.Op != token.LOR)
		case *ast.IfStmt:
			always = always && n != parent.Else
			first = first && (n == parent.Init || parent.Init == nil)
		case *ast.SwitchStmt:
			first = first && (n == parent.Init || parent.Init == nil)
		case *ast.BlockStmt:
			always = false
		}
	}
	for n := range syntax.All[ast.Expr](s.Stmt) {
		if !syntax.Is[*ast.Ident](n) && n.End() <= s.Hoisted.Pos() && !s.IsPlain(n) {
			first = false
		}
	}
	if !always {
		s.Doubt("the acquire would run where it does not now")
	}
	return first && always || copiesFixedString(s)
}

// copiesFixedString reports whether the acquire is a C.CString that gives the same copy wherever in its statement it runs.
func copiesFixedString(s *Site) bool {
	if s.Callee(s.Call).Full != "C.CString" {
		return false
	}
	arg := s.Bare(s.Call.Args[0])
	if s.Info.Types[arg].Value != nil {
		return true
	}
	v := s.Root(arg)
	return syntax.Is[*ast.Ident](arg) && v != nil && syntax.IsBasic(v.Type(), types.IsString) && syntax.DeclaredIn(v, s.Enclosing) && !syntax.DeclaredIn(v, s.Stmt) && !mayChange(s, v)
}

// mayChange reports whether anything in the acquire's statement, or called from it, can assign a local variable.
func mayChange(s *Site, v *types.Var) bool {
	for n := range ast.Preorder(s.Body) {
		left, _ := syntax.Assignment(n)
		assigns := slices.ContainsFunc(left, func(e ast.Expr) bool { return s.Root(e) == v })
		if assigns && (s.IsInLiteral(n) || syntax.Within(n, s.Stmt) && !syntax.Within(s.Call, n)) {
			return true
		}
		if address, ok := n.(*ast.UnaryExpr); ok && address.Op == token.AND && s.Root(address.X) == v {
			return true
		}
	}
	return false
}
