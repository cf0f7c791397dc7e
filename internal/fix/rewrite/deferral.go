package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/fix/doubt"
	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// deferral defers the release at the anchor, in place of the releases that there are.
// The order stays, since each of those was the next call to run at the return.
func deferral(s *site.Site) (string, []syntax.Edit) {
	if !canDefer(s) || len(s.Departures) > 0 || s.KeptAtEnd || changesInPlace(s) {
		return "", nil
	}
	edits := []syntax.Edit{put(s, "defer "+s.Release.Text)}
	for _, r := range s.Releases {
		if r.Step.End() < s.Position() || s.Paths.Reaching[r.Step][paths.Held] == nil {
			continue
		}
		stmt := replaceable(s, r)
		if stmt == nil || !canWait(s, r, stmt) {
			return "", nil
		}
		edits = append(edits, s.Remove(stmt))
	}
	return "defer " + s.Release.Text, edits
}

// canDefer reports whether one release may run when the function ends, however it does.
func canDefer(s *site.Site) bool {
	// What completes an output must not pass a failure off as complete.
	return !s.Paths.Repeats && s.Pair.Owed != rules.OnSuccess && !mayBeReturnedAfterRecover(s) &&
		!slices.ContainsFunc(s.Exits, func(e site.Exit) bool { return doubt.Retakes(s, e) })
}

// mayBeReturnedAfterRecover reports whether a panic can give the caller the handle in a named result.
func mayBeReturnedAfterRecover(s *site.Site) bool {
	if !slices.ContainsFunc(s.Holders.Holders(), func(v *types.Var) bool { return v.Kind() == types.ResultVar }) {
		return false
	}
	for stmt := range syntax.All[*ast.DeferStmt](s.Body) {
		for call := range syntax.All[*ast.CallExpr](stmt) {
			callee := s.Callee(call)
			if callee.Full == "recover" || callee.Func != nil && s.Summary(callee.Func) != nil && s.Summary(callee.Func).Recovers {
				return true
			}
		}
	}
	return false
}

// replaceable returns the statement of a release that does just what the fix would, or nil:
//
//	f.Close()    _ = f.Close()    defer f.Close()
func replaceable(s *site.Site, r site.End) ast.Stmt {
	call, ok := r.Step.(*ast.CallExpr)
	if !ok || r.Step != r.Node || s.Source(call) != s.Release.Text || !s.InScope(call) || !s.AreNamesVisible(call.Pos()) {
		return nil
	}
	if !s.Paths.Reaching[call].Only(paths.Held) || isReassigned(s) || hasGoto(s) || s.ChangingLink(s.Paths.Reaching[call]) != "" {
		return nil
	}
	stmt := s.StatementOf(call)
	left, _ := syntax.Assignment(stmt)
	dropsResult := syntax.Is[*ast.ExprStmt](stmt) || syntax.Is[*ast.DeferStmt](stmt) || len(left) == 1 && syntax.IsBlank(left[0])
	if s.Parent[call] != stmt || !dropsResult || s.HasComment(stmt) || isWholeBranch(s, stmt) {
		return nil
	}
	return stmt
}

// isWholeBranch reports whether removing stmt would leave an if statement with nothing to do.
func isWholeBranch(s *site.Site, stmt ast.Stmt) bool {
	return syntax.Is[*ast.IfStmt](s.Parent[s.Parent[stmt]]) && s.Parent[stmt] != s.Scope && len(syntax.Statements(s.Parent[stmt])) == 1
}

func hasGoto(s *site.Site) bool {
	for branch := range syntax.All[*ast.BranchStmt](s.Body) {
		if branch.Tok == token.GOTO {
			return true
		}
	}
	return false
}

// canWait reports whether a release that is deferred at the anchor would run just when stmt's does.
func canWait(s *site.Site, r site.End, stmt ast.Stmt) bool {
	overtaken := slices.ContainsFunc(s.DefersOf(s.Paths.Reaching[r.Step][paths.Held]), func(d *ast.DeferStmt) bool { return s.InScope(d) })
	return !overtaken && (syntax.Is[*ast.DeferStmt](stmt) || isLast(s, stmt))
}

// isLast reports whether nothing that could notice the release runs between stmt and the return.
func isLast(s *site.Site, stmt ast.Node) bool {
	for n := range s.Outwards(stmt) {
		if n == s.Enclosing || syntax.IsLoop(n) {
			return n == s.Enclosing
		}
		rest, _ := s.Following(n)
		for _, next := range rest {
			if !isSilent(s, next) {
				return false
			}
			if syntax.Is[*ast.ReturnStmt](next) {
				return true
			}
		}
	}
	return false
}

// isSilent reports whether a statement makes no call, cannot wait, and reads nothing that the release can change.
func isSilent(s *site.Site, stmt ast.Stmt) bool {
	// These two change nothing that Go code can read, but for the handle.
	isInvisible := s.Pair.Builtin && s.IsLock() || strings.HasPrefix(s.Release.Text, "C.free(")
	for n := range ast.Preorder(stmt) {
		silent := true
		switch n := n.(type) {
		case *ast.CallExpr, *ast.FuncLit:
			silent = s.IsPlain(n.(ast.Expr))
		case *ast.UnaryExpr:
			silent = n.Op != token.ARROW
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
			silent = isInvisible || !s.IsShared(n.(ast.Expr))
		case *ast.AssignStmt, *ast.IncDecStmt, *ast.ReturnStmt, *ast.IfStmt, *ast.BlockStmt:
		case ast.Stmt:
			silent = false
		}
		if !silent {
			return false
		}
	}
	return s.IsLock() || !s.Holders.IsUsedIn(stmt)
}

// lateBinding turns "defer free(p)" into a closure where p is only filled in afterwards.
// The release stays where it is among the deferred calls.
func lateBinding(s *site.Site) *Proposal {
	if s.Keyed || s.Variable == nil || len(s.Releases)+len(s.Departures) > 0 || s.KeptAtEnd || s.Paths.Repeats {
		return nil
	}
	for _, stmt := range s.EarlierDefers() {
		callee := s.Callee(stmt.Call)
		if callee.Op(rules.Release, s.Pair) == nil || !s.Mentions(stmt.Call, s.Variable) || !isOnlySetByAcquire(s, stmt) {
			continue
		}
		if !hasPlainOperands(s, stmt.Call) || slices.ContainsFunc(s.VariablesOf(stmt.Call), func(v *types.Var) bool { return v != s.Variable }) {
			continue
		}
		// The program has never run this release, so it shows nothing of who else needs the handle.
		if len(s.Holders.Loans) > 0 {
			s.Doubt(doubt.GivenTo(s.Holders.Loans[0]))
		}
		s.Doubt(doubt.OfCallee(s, callee, true))
		edit := s.Replace(stmt.Call.Pos(), stmt.Call.End(), "func() { "+s.Source(stmt.Call)+" }()")
		return &Proposal{For: s.Verdict.Obligation, Message: "defer a closure, which sees the value that is filled in later", Edits: []syntax.Edit{edit}, Doubt: s.Doubted}
	}
	return nil
}

// isOnlySetByAcquire reports whether the handle's variable is still zero at stmt, and stays so unless the acquire sets it.
func isOnlySetByAcquire(s *site.Site, stmt ast.Stmt) bool {
	for n := range ast.Preorder(s.Body) {
		spec, isSpec := n.(*ast.ValueSpec)
		changed := append(syntax.Assigned(n), syntax.AddressOf(n))
		changes := slices.ContainsFunc(changed, func(e ast.Expr) bool { return e != nil && s.Root(e) == s.Variable })
		if changes && !syntax.Within(n, s.Stmt) && !syntax.Within(n, stmt) && !(isSpec && len(spec.Values) == 0) {
			return false
		}
	}
	return syntax.DeclaredIn(s.Variable, s.Body)
}
