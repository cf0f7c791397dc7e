package rewrite

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/site"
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
func wrapping(s *site.Site) (string, []syntax.Edit) {
	if s.Condition != "" || s.Hoisted != nil || s.KeptAtEnd || s.Pair.Owed == rules.OnSuccess {
		return "", nil
	}
	region := regionOf(s)
	if len(region) == 0 || !canEnclose(s, region) || isReassigned(s) || changesInPlace(s) {
		return "", nil
	}
	last := region[len(region)-1]
	edits, ok := continuesAsReturns(s, region)
	if !ok {
		return "", nil
	}
	closing := s.After(last, "}()")
	for _, e := range slices.Concat(s.Releases, s.Departures) {
		if s.Paths.Reaching[e.Step][paths.Held] == nil {
			continue
		}
		stmt := replaceable(s, e)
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
	opening := []syntax.Edit{put(s, "func() {\ndefer "+s.Release.Text)}
	if syntax.Is[*ast.ExprStmt](s.Stmt) && s.Previous == s.Stmt && len(s.Naming) == 0 {
		opening = []syntax.Edit{s.Before(s.Stmt, "func() {"), put(s, "defer "+s.Release.Text)}
	}
	return "defer " + s.Release.Text + " in a function literal", slices.Concat(opening, edits, []syntax.Edit{closing})
}

// regionOf returns the statements from the anchor to the release that ends them, or else to the end of the scope.
func regionOf(s *site.Site) []ast.Stmt {
	for i, stmt := range s.Rest {
		if slices.ContainsFunc(s.Releases, func(r site.End) bool { return replaceable(s, r) == stmt }) {
			return s.Rest[:i+1]
		}
	}
	if s.EndsWithScope() && s.Paths.Repeats {
		return s.Rest
	}
	return nil
}

// canEnclose reports whether the statements mean the same inside a function literal, as far as they do not branch.
func canEnclose(s *site.Site, region []ast.Stmt) bool {
	for call := range syntax.All[*ast.CallExpr](s.Body) {
		if callee := s.Callee(call); callee.Name == "Helper" && strings.Contains(callee.Full, "testing.") {
			return false // a failure would be reported in the literal
		}
	}
	from, to := region[0].Pos(), region[len(region)-1].End()
	for n := range syntax.All[ast.Node](region...) {
		call, isCall := n.(*ast.CallExpr)
		belongsToFunction := syntax.Is[*ast.ReturnStmt](n) || syntax.Is[*ast.DeferStmt](n) || isCall && readsStack(s, call)
		if belongsToFunction && !s.IsInLiteral(n) {
			return false
		}
		// In the literal, := would declare anew what it now only assigns.
		if assign, ok := n.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE && s.Parent[n] == s.Scope {
			for _, left := range assign.Lhs {
				v := s.Var(left)
				if v != nil && v.Pos() < from && (!syntax.DeclaredIn(v, s.Stmt) || isUsedFrom(s, to, v.Pos(), v.Pos()+1)) {
					return false
				}
			}
		}
	}
	return !isUsedFrom(s, to, from, to)
}

// readsStack reports whether it matters to a call which function makes it.
func readsStack(s *site.Site, call *ast.CallExpr) bool {
	return slices.Contains([]string{"recover", "runtime.Caller", "runtime.Callers", "(*log.Logger).Output", "log.Output"}, s.Callee(call).Full)
}

// isUsedFrom reports whether anything that is declared between two positions is used after a third.
func isUsedFrom(s *site.Site, pos, from, to token.Pos) bool {
	for id := range syntax.All[*ast.Ident](s.Body) {
		if obj := s.Info.Uses[id]; obj != nil && id.Pos() >= pos && from <= obj.Pos() && obj.Pos() < to {
			return true
		}
	}
	return false
}

func isContinue(s *site.Site, stmt ast.Stmt) bool {
	branch, ok := stmt.(*ast.BranchStmt)
	return ok && branch.Tok == token.CONTINUE && s.TargetOf(branch) == s.Parent[s.Scope]
}

// continuesAsReturns rewrites the branches that leave the region. Only those that skip nothing else can be.
func continuesAsReturns(s *site.Site, region []ast.Stmt) (edits []syntax.Edit, ok bool) {
	for branch := range syntax.All[*ast.BranchStmt](region...) {
		switch {
		case branch.Tok == token.GOTO:
			return nil, false
		case !s.LeavesScope(branch):
		case isContinue(s, branch) && len(region) == len(s.Rest) && s.EndsWithScope():
			edits = append(edits, s.Replace(branch.Pos(), branch.End(), "return"))
		default:
			return nil, false
		}
	}
	return edits, true
}
