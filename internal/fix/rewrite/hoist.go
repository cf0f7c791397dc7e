package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// canHoist reports whether the acquire can move in front of its statement with no visible change of order.
func (s *site) canHoist() bool {
	if s.verdict.Evidence.Conditional || is[*ast.LabeledStmt](s.stmt) {
		return false
	}
	first := true
	for n := range s.outwards(s.hoisted) {
		if n == s.stmt {
			break
		}
		switch parent := s.parent[n].(type) {
		case *ast.ForStmt:
			if n != parent.Init {
				return false
			}
		case *ast.BinaryExpr:
			first = first && (n == parent.X || parent.Op != token.LAND && parent.Op != token.LOR)
		case *ast.IfStmt:
			first = first && (n == parent.Init || n == parent.Cond && parent.Init == nil)
		case *ast.SwitchStmt:
			first = first && (n == parent.Init || n == parent.Tag && parent.Init == nil)
		case *ast.BlockStmt:
			first = false
		}
	}
	for n := range all[ast.Expr](s.stmt) {
		if !is[*ast.Ident](n) && n.End() <= s.hoisted.Pos() && !s.isPlain(n) {
			first = false
		}
	}
	return first || s.copiesFixedString()
}

// copiesFixedString reports whether the acquire is a C.CString that gives the same copy wherever in its statement it runs.
func (s *site) copiesFixedString() bool {
	if name, isC := s.calleeName(s.call); !isC || name != "CString" {
		return false
	}
	arg := s.bare(s.call.Args[0])
	if s.Info.Types[arg].Value != nil {
		return true
	}
	v := s.root(arg)
	return is[*ast.Ident](arg) && v != nil && isBasic(v.Type(), types.IsString) && declaredIn(v, s.function) && !declaredIn(v, s.stmt) && !s.mayChange(v)
}

// mayChange reports whether anything in the acquire's statement, or called from it, can assign a local variable.
func (s *site) mayChange(v *types.Var) bool {
	for n := range ast.Preorder(s.body) {
		left, _ := assignment(n)
		assigns := slices.ContainsFunc(left, func(e ast.Expr) bool { return s.root(e) == v })
		if assigns && (s.isInLiteral(n) || within(n, s.stmt) && !within(s.call, n)) {
			return true
		}
		if address, ok := n.(*ast.UnaryExpr); ok && address.Op == token.AND && s.root(address.X) == v {
			return true
		}
	}
	return false
}
