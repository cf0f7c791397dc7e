package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
)

var neverReturns = regexp.MustCompile(`^((?i:fatal|panic)(f|ln)?|Exit|Goexit|FailNow|Skip(f|Now)?)$`)

// diverts reports whether control never passes from the end of a list to what follows it.
func (t tree) diverts(list []ast.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	switch last := list[len(list)-1].(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.BranchStmt:
		return last.Tok != token.FALLTHROUGH
	case *ast.BlockStmt:
		return t.diverts(last.List)
	case *ast.IfStmt:
		return last.Else != nil && t.diverts(last.Body.List) && t.diverts([]ast.Stmt{last.Else})
	case *ast.ExprStmt:
		if call, ok := last.X.(*ast.CallExpr); ok {
			name, _ := t.calleeName(call)
			return neverReturns.MatchString(name)
		}
	}
	return false
}

// targetOf returns the statement that a break or continue refers to.
func (t tree) targetOf(branch *ast.BranchStmt) ast.Node {
	for n := range t.outwards(branch) {
		labeled, _ := t.parent[n].(*ast.LabeledStmt)
		switch {
		case branch.Label != nil:
			if labeled != nil && labeled.Label.Name == branch.Label.Name {
				return n
			}
		case isLoop(n), branch.Tok != token.CONTINUE && (is[*ast.SwitchStmt](n) || is[*ast.TypeSwitchStmt](n) || is[*ast.SelectStmt](n)):
			return n
		}
	}
	return nil
}

// reaches reports whether control may pass from a node to a position while the handle is the same one.
func (s *site) reaches(from ast.Node, to token.Pos) bool {
	for n := range s.outwards(from) {
		holds := n.Pos() <= to && to < n.End()
		rest, inList := s.following(n)
		switch {
		case n == s.function:
			return false
		case holds && (isLoop(n) && !within(s.call, n) || from.End() <= to && !s.isAlternative(from, n, to)):
			return true
		case !inList || holds:
		case len(rest) > 0 && rest[0].Pos() <= to && to < rest[len(rest)-1].End():
			return true
		case s.leaves(statements(s.parent[n])) && !s.isInLiteral(n):
			return false
		}
	}
	return false
}

// isAlternative reports whether a node and a position are in different branches of n, or n is a list.
func (s *site) isAlternative(from, n ast.Node, to token.Pos) bool {
	if choice, ok := n.(*ast.IfStmt); ok {
		return within(from, choice.Body)
	}
	if body, ok := n.(*ast.BlockStmt); ok && statements(body) == nil {
		for branch := range all[*ast.BranchStmt](body) {
			if branch.Tok == token.FALLTHROUGH {
				return false
			}
		}
		return true
	}
	return !isClause(n) && !is[*ast.BlockStmt](n) && is[*ast.BlockStmt](s.childAround(n, from)) && to < s.childAround(n, from).End()
}

func (s *site) childAround(n, inner ast.Node) ast.Node {
	for child := range s.outwards(inner) {
		if s.parent[child] == n {
			return child
		}
	}
	return nil
}

// leaves reports whether a list ends by leaving the function or the iteration of the acquire, and no other way.
func (s *site) leaves(list []ast.Stmt) bool {
	for branch := range all[*ast.BranchStmt](list...) {
		target := s.targetOf(branch)
		if target == nil || target.Pos() < list[0].Pos() && (branch.Tok != token.CONTINUE || !within(s.call, target)) {
			return false
		}
	}
	return s.diverts(list)
}

// dominates reports whether stmt has always run when control is at n.
func (s *site) dominates(stmt, n ast.Node) bool {
	rest, _ := s.following(stmt)
	return slices.ContainsFunc(rest, func(later ast.Stmt) bool { return within(n, later) })
}

func (s *site) isInLiteral(n ast.Node) bool {
	fn, _ := s.functionOf(n)
	return fn != s.function
}

// isLast reports whether nothing that could notice the release runs between stmt and the return.
func (s *site) isLast(stmt ast.Node) bool {
	for n := range s.outwards(stmt) {
		rest, _ := s.following(n)
		switch {
		case n == s.function:
			return true
		case isLoop(n) || is[*ast.FuncLit](n) || !s.areInert(rest):
			return false
		case s.diverts(rest):
			return true
		}
	}
	return false
}

func (s *site) areInert(list []ast.Stmt) bool {
	return !slices.ContainsFunc(list, func(stmt ast.Stmt) bool { return !s.isInert(stmt) })
}

// isInert reports whether it cannot matter if the release runs before n or after
// it, unless n uses the handle. Next to a lock, n must not read shared memory.
func (s *site) isInert(n ast.Node) bool {
	for n := range ast.Preorder(n) {
		if e, ok := n.(ast.Expr); ok && s.Info.Types[e].Value != nil {
			continue
		}
		inert := true
		switch n := n.(type) {
		case *ast.CallExpr:
			inert = s.isConversion(n) || s.onlyFormats(n)
		case *ast.UnaryExpr:
			inert = n.Op != token.ARROW
		case *ast.Ident:
			v, ok := s.Info.Uses[n].(*types.Var)
			inert = !s.isLock() || !ok || v.IsField() || declaredIn(v, s.function) || isError(v.Type())
		case *ast.SelectorExpr:
			inert = !s.isLock() || s.Info.Selections[n] == nil
		case *ast.IndexExpr, *ast.StarExpr:
			inert = !s.isLock()
		case *ast.AssignStmt, *ast.ReturnStmt, *ast.IfStmt, *ast.BlockStmt, *ast.ExprStmt:
		case ast.Stmt:
			inert = false
		}
		if !inert {
			return false
		}
	}
	return true
}

// onlyFormats reports whether a call makes or raises an error out of plain values.
func (s *site) onlyFormats(call *ast.CallExpr) bool {
	name := ""
	switch callee := s.callee(call).(type) {
	case *types.Builtin:
		name = callee.Name()
	case *types.Func:
		name = callee.FullName()
	}
	return slices.Contains([]string{"panic", "len", "errors.New", "fmt.Errorf", "fmt.Sprintf"}, name) && !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		t := s.Info.TypeOf(arg)
		return s.isLock() && !isError(t) && !isBasic(t, types.IsConstType)
	})
}
