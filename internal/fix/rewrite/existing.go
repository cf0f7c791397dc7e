package rewrite

import (
	"go/ast"
	"slices"
	"strings"
)

// addUnseenReleases adds the releases in function literals that no path of the analysis
// runs. A panic that it does not count may run them, beside the release of a fix:
//
//	defer func() { if recover() != nil { b.Free() } }()
func (s *site) addUnseenReleases() {
	for call := range all[*ast.CallExpr](s.body) {
		seen := slices.ContainsFunc(s.releases, func(r release) bool { return within(call, r.node) || within(r.node, call) })
		if !seen && s.isInLiteral(call) && s.mentions(call, s.variable) && (s.source(call) == s.release || s.isPureRelease(call) && s.isGivenHandle(call)) {
			s.releases = append(s.releases, release{node: call})
		}
	}
	slices.SortFunc(s.releases, func(a, b release) int { return int(a.node.Pos() - b.node.Pos()) })
}

// isGivenHandle reports whether a call that names a release has the handle as an operand.
func (s *site) isGivenHandle(call *ast.CallExpr) bool {
	name, _ := s.calleeName(call)
	return (s.isPreferred(call) || cleansUp.MatchString(name)) && slices.ContainsFunc(append([]ast.Expr{receiver(call)}, call.Args...), func(e ast.Expr) bool {
		return e != nil && s.source(s.bare(e)) == s.name+s.suffix
	})
}

// replaceable returns the statement that a deferred release can stand in for, or nil if r must stay:
//
//	f.Close()    _ = f.Close()    defer f.Close()    defer func() { if f != nil { f.Close() } }()
func (s *site) replaceable(r release) (stmt ast.Stmt, deferred bool) {
	call, ok := r.node.(*ast.CallExpr)
	if !ok || !s.inScope(call) || s.source(call) != s.release || s.isReassigned() {
		return nil, false
	}
	stmt = s.statementOf(call)
	if left, _ := assignment(stmt); s.parent[call] != stmt || is[*ast.GoStmt](stmt) || is[*ast.ReturnStmt](stmt) ||
		slices.ContainsFunc(left, func(e ast.Expr) bool { return !isBlank(e) }) || len(left) > 1 {
		return nil, false
	}
	for len(statements(s.parent[stmt])) == 1 && s.parent[stmt] != s.scope {
		choice, isIf := s.parent[s.parent[stmt]].(*ast.IfStmt)
		literal, isLiteral := s.parent[s.parent[stmt]].(*ast.FuncLit)
		switch {
		case isIf && choice.Init == nil && choice.Else == nil && s.statementOf(choice) == choice && s.isPlain(choice.Cond):
			stmt = choice
		case isLiteral && is[*ast.DeferStmt](s.parent[s.parent[literal]]) && s.isPlainCallOf(literal):
			stmt = s.statementOf(literal)
		default:
			return nil, false
		}
	}
	if s.isInLiteral(stmt) || s.hasComment(stmt) {
		return nil, false
	}
	for range all[*ast.DeferStmt](stmt) {
		deferred = true
	}
	return stmt, deferred
}

func (s *site) isPlainCallOf(literal *ast.FuncLit) bool {
	call := s.parent[literal].(*ast.CallExpr)
	return call.Fun == literal && !slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return !s.isPlain(e) })
}

// canWait reports whether a statement that releases can give way to a release at the return.
func (s *site) canWait(stmt ast.Stmt, deferred bool) bool {
	if s.isLock() {
		// What was deferred in between would now run with the lock held.
		for other := range all[*ast.DeferStmt](s.rest...) {
			if other.Pos() < stmt.Pos() && !s.isInLiteral(other) {
				return false
			}
		}
	}
	freesMemory := strings.HasPrefix(s.verdict.Origin, "C.") && strings.HasPrefix(s.release, "C.free(")
	return deferred || s.isLast(stmt) || freesMemory && !s.isBeforeLoop(stmt)
}

// isBeforeLoop reports whether a loop follows stmt, which could put off the return for good.
func (s *site) isBeforeLoop(stmt ast.Stmt) bool {
	for loop := range all[*ast.ForStmt](s.body) {
		if loop.End() > stmt.End() && loop.Cond == nil {
			return true
		}
	}
	return false
}
