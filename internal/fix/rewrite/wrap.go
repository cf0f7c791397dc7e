package rewrite

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// wrapping puts the statements that hold the handle in a function literal, which defers the release:
//
//	func() {
//		mu.Lock()
//		defer mu.Unlock()
//		...
//	}()
//
// The order stays, since the literal ends wherever a release was, and defers nothing else.
func wrapping(s *site) (string, []syntax.Edit) {
	if s.condition != "" || s.hoisted != nil || s.keptAtEnd || s.pair.Owed == rules.OnSuccess {
		return "", nil
	}
	region := regionOf(s)
	if len(region) == 0 || !canEnclose(s, region) || s.isReassigned() || s.changesInPlace() {
		return "", nil
	}
	last := region[len(region)-1]
	edits, ok := continuesAsReturns(s, region)
	if !ok {
		return "", nil
	}
	closing := s.After(last, "}()")
	for _, e := range slices.Concat(s.releases, s.departures) {
		if s.paths.Reaching[e.step][paths.Held] == nil {
			continue
		}
		stmt := s.replaceable(e)
		next, _ := s.Following(stmt)
		switch {
		case stmt == last:
			closing = s.Replace(last.Pos(), last.End(), "}()")
		case stmt != nil && len(next) > 0 && isContinue(s, next[0]):
			edits = append(edits, s.Remove(stmt))
		default:
			return "", nil
		}
	}
	opening := []syntax.Edit{s.put("func() {\ndefer " + s.release.text)}
	if syntax.Is[*ast.ExprStmt](s.stmt) && s.previous == s.stmt && len(s.naming) == 0 {
		opening = []syntax.Edit{s.Before(s.stmt, "func() {"), s.put("defer " + s.release.text)}
	}
	return "defer " + s.release.text + " in a function literal", slices.Concat(opening, edits, []syntax.Edit{closing})
}

// regionOf returns the statements from the anchor to the release that ends them, or else to the end of the scope.
func regionOf(s *site) []ast.Stmt {
	for i, stmt := range s.rest {
		if slices.ContainsFunc(s.releases, func(r end) bool { return s.replaceable(r) == stmt }) {
			return s.rest[:i+1]
		}
	}
	if s.endsWithScope() && s.paths.Repeats {
		return s.rest
	}
	return nil
}

// canEnclose reports whether the statements mean the same inside a function literal, as far as they do not branch.
func canEnclose(s *site, region []ast.Stmt) bool {
	for call := range syntax.All[*ast.CallExpr](s.body) {
		if callee := s.Callee(call); callee.Name == "Helper" && strings.Contains(callee.Full, "testing.") {
			return false // a failure would be reported in the literal
		}
	}
	from, to := region[0].Pos(), region[len(region)-1].End()
	for n := range syntax.All[ast.Node](region...) {
		call, isCall := n.(*ast.CallExpr)
		belongsToFunction := syntax.Is[*ast.ReturnStmt](n) || syntax.Is[*ast.DeferStmt](n) || isCall && readsStack(s, call)
		if belongsToFunction && !s.isInLiteral(n) {
			return false
		}
		// In the literal, := would declare anew what it now only assigns.
		if assign, ok := n.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE && s.Parent[n] == s.scope {
			for _, left := range assign.Lhs {
				v := s.Var(left)
				if v != nil && v.Pos() < from && (!syntax.DeclaredIn(v, s.stmt) || isUsedFrom(s, to, v.Pos(), v.Pos()+1)) {
					return false
				}
			}
		}
	}
	return !isUsedFrom(s, to, from, to)
}

// readsStack reports whether it matters to a call which function makes it.
func readsStack(s *site, call *ast.CallExpr) bool {
	return slices.Contains([]string{"recover", "runtime.Caller", "runtime.Callers", "(*log.Logger).Output", "log.Output"}, s.Callee(call).Full)
}

// isUsedFrom reports whether anything that is declared between two positions is used after a third.
func isUsedFrom(s *site, pos, from, to token.Pos) bool {
	for id := range syntax.All[*ast.Ident](s.body) {
		if obj := s.Info.Uses[id]; obj != nil && id.Pos() >= pos && from <= obj.Pos() && obj.Pos() < to {
			return true
		}
	}
	return false
}

func isContinue(s *site, stmt ast.Stmt) bool {
	branch, ok := stmt.(*ast.BranchStmt)
	return ok && branch.Tok == token.CONTINUE && s.TargetOf(branch) == s.Parent[s.scope]
}

// continuesAsReturns rewrites the branches that leave the region. Only those that skip nothing else can be.
func continuesAsReturns(s *site, region []ast.Stmt) (edits []syntax.Edit, ok bool) {
	for branch := range syntax.All[*ast.BranchStmt](region...) {
		switch {
		case branch.Tok == token.GOTO:
			return nil, false
		case !s.leavesScope(branch):
		case isContinue(s, branch) && len(region) == len(s.rest) && s.endsWithScope():
			edits = append(edits, s.Replace(branch.Pos(), branch.End(), "return"))
		default:
			return nil, false
		}
	}
	return edits, true
}
