package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/syntax"
)

// canHoist reports whether the acquire can move in front of its statement with no visible change of order.
func (s *site) canHoist() bool {
	if s.hasStatus() || syntax.Is[*ast.LabeledStmt](s.stmt) {
		return false
	}
	first, always := true, true
	for n := range s.Outwards(s.hoisted) {
		if n == s.stmt {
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
	for n := range syntax.All[ast.Expr](s.stmt) {
		if !syntax.Is[*ast.Ident](n) && n.End() <= s.hoisted.Pos() && !s.IsPlain(n) {
			first = false
		}
	}
	if !always {
		s.doubt("the acquire would run where it does not now")
	}
	return first && always || s.copiesFixedString()
}

// copiesFixedString reports whether the acquire is a C.CString that gives the same copy wherever in its statement it runs.
func (s *site) copiesFixedString() bool {
	if s.Callee(s.call).Full != "C.CString" {
		return false
	}
	arg := s.Bare(s.call.Args[0])
	if s.Info.Types[arg].Value != nil {
		return true
	}
	v := s.Root(arg)
	return syntax.Is[*ast.Ident](arg) && v != nil && syntax.IsBasic(v.Type(), types.IsString) && syntax.DeclaredIn(v, s.function) && !syntax.DeclaredIn(v, s.stmt) && !s.mayChange(v)
}

// mayChange reports whether anything in the acquire's statement, or called from it, can assign a local variable.
func (s *site) mayChange(v *types.Var) bool {
	for n := range ast.Preorder(s.body) {
		left, _ := syntax.Assignment(n)
		assigns := slices.ContainsFunc(left, func(e ast.Expr) bool { return s.Root(e) == v })
		if assigns && (s.isInLiteral(n) || syntax.Within(n, s.stmt) && !syntax.Within(s.call, n)) {
			return true
		}
		if address, ok := n.(*ast.UnaryExpr); ok && address.Op == token.AND && s.Root(address.X) == v {
			return true
		}
	}
	return false
}
