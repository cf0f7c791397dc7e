package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// deferral defers the release at the anchor, in place of the releases that there are.
// The order stays, since each of those was the next call to run at the return.
func deferral(s *site) (string, []syntax.Edit) {
	if !s.canDefer() || len(s.departures) > 0 || s.keptAtEnd || s.changesInPlace() {
		return "", nil
	}
	edits := []syntax.Edit{s.put("defer " + s.release.text)}
	for _, r := range s.releases {
		if r.step.End() < s.position() || s.paths.Reaching[r.step][paths.Held] == nil {
			continue
		}
		stmt := s.replaceable(r)
		if stmt == nil || !s.canWait(r, stmt) {
			return "", nil
		}
		edits = append(edits, s.Remove(stmt))
	}
	return "defer " + s.release.text, edits
}

// canDefer reports whether one release may run when the function ends, however it does.
func (s *site) canDefer() bool {
	// What completes an output must not pass a failure off as complete.
	return !s.paths.Repeats && s.pair.Owed != rules.OnSuccess && !s.mayBeReturnedAfterRecover() &&
		!slices.ContainsFunc(s.exits, func(e exit) bool { return retakes(s, e) })
}

// mayBeReturnedAfterRecover reports whether a panic can give the caller the handle in a named result.
func (s *site) mayBeReturnedAfterRecover() bool {
	if !slices.ContainsFunc(s.holders.Holders(), func(v *types.Var) bool { return v.Kind() == types.ResultVar }) {
		return false
	}
	for stmt := range syntax.All[*ast.DeferStmt](s.body) {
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
func (s *site) replaceable(r end) ast.Stmt {
	call, ok := r.step.(*ast.CallExpr)
	if !ok || r.step != r.node || s.Source(call) != s.release.text || !s.inScope(call) || !s.areNamesVisible(call.Pos()) {
		return nil
	}
	if !s.paths.Reaching[call].Only(paths.Held) || s.isReassigned() || s.hasGoto() || s.changingLink(s.paths.Reaching[call]) != "" {
		return nil
	}
	stmt := s.StatementOf(call)
	left, _ := syntax.Assignment(stmt)
	dropsResult := syntax.Is[*ast.ExprStmt](stmt) || syntax.Is[*ast.DeferStmt](stmt) || len(left) == 1 && syntax.IsBlank(left[0])
	if s.Parent[call] != stmt || !dropsResult || s.HasComment(stmt) || s.isWholeBranch(stmt) {
		return nil
	}
	return stmt
}

// isWholeBranch reports whether removing stmt would leave an if statement with nothing to do.
func (s *site) isWholeBranch(stmt ast.Stmt) bool {
	return syntax.Is[*ast.IfStmt](s.Parent[s.Parent[stmt]]) && s.Parent[stmt] != s.scope && len(syntax.Statements(s.Parent[stmt])) == 1
}

func (s *site) hasGoto() bool {
	for branch := range syntax.All[*ast.BranchStmt](s.body) {
		if branch.Tok == token.GOTO {
			return true
		}
	}
	return false
}

// canWait reports whether a release that is deferred at the anchor would run just when stmt's does.
func (s *site) canWait(r end, stmt ast.Stmt) bool {
	overtaken := slices.ContainsFunc(s.defersOf(s.paths.Reaching[r.step][paths.Held]), func(d *ast.DeferStmt) bool { return s.inScope(d) })
	return !overtaken && (syntax.Is[*ast.DeferStmt](stmt) || s.isLast(stmt))
}

// isLast reports whether nothing that could notice the release runs between stmt and the return.
func (s *site) isLast(stmt ast.Node) bool {
	for n := range s.Outwards(stmt) {
		if n == s.function || syntax.IsLoop(n) {
			return n == s.function
		}
		rest, _ := s.Following(n)
		for _, next := range rest {
			if !s.isSilent(next) {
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
func (s *site) isSilent(stmt ast.Stmt) bool {
	// These two change nothing that Go code can read, but for the handle.
	isInvisible := s.pair.Builtin && s.isLock() || strings.HasPrefix(s.release.text, "C.free(")
	for n := range ast.Preorder(stmt) {
		silent := true
		switch n := n.(type) {
		case *ast.CallExpr, *ast.FuncLit:
			silent = s.IsPlain(n.(ast.Expr))
		case *ast.UnaryExpr:
			silent = n.Op != token.ARROW
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
			silent = isInvisible || !s.isShared(n.(ast.Expr))
		case *ast.AssignStmt, *ast.IncDecStmt, *ast.ReturnStmt, *ast.IfStmt, *ast.BlockStmt:
		case ast.Stmt:
			silent = false
		}
		if !silent {
			return false
		}
	}
	return s.isLock() || !s.holders.IsUsedIn(stmt)
}

// isShared reports whether the operation at the top of e reads or writes memory that other code can reach.
func (s *site) isShared(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		v, ok := s.Info.Uses[e].(*types.Var)
		if !ok || v.IsField() || v.Kind() == types.PackageVar && syntax.IsError(v.Type()) {
			return false
		}
		return !syntax.DeclaredIn(v, s.function) || s.isAliased(v)
	case *ast.SelectorExpr:
		return s.Info.Selections[e] != nil && s.Info.Selections[e].Indirect()
	case *ast.IndexExpr, *ast.StarExpr:
		return !s.Info.Types[e].IsType()
	}
	return false
}

// isAliased reports whether a local variable can change in a call. A deferred literal runs too late for that.
func (s *site) isAliased(v *types.Var) bool {
	for e := range syntax.All[ast.Expr](s.body) {
		call, isCall := e.(*ast.CallExpr)
		switch {
		case syntax.AddressOf(e) != nil && s.Root(e) == v, isCall && s.takesAddressOfReceiver(call) && s.Root(s.Receiver(call)) == v:
			return true
		case syntax.Is[*ast.FuncLit](e) && s.DeferOf(e, s.function) == nil && e != s.function && s.Mentions(e, v):
			return true
		}
	}
	return false
}

// lateBinding turns "defer free(p)" into a closure where p is only filled in afterwards.
// The release stays where it is among the deferred calls.
func lateBinding(s *site) *Proposal {
	if s.keyed || s.variable == nil || len(s.releases)+len(s.departures) > 0 || s.keptAtEnd || s.paths.Repeats {
		return nil
	}
	for _, stmt := range s.earlierDefers() {
		callee := s.Callee(stmt.Call)
		if callee.Op(rules.Release, s.pair) == nil || !s.Mentions(stmt.Call, s.variable) || !s.isOnlySetByAcquire(stmt) {
			continue
		}
		if !s.hasPlainOperands(stmt.Call) || slices.ContainsFunc(s.variablesOf(stmt.Call), func(v *types.Var) bool { return v != s.variable }) {
			continue
		}
		// The program has never run this release, so it shows nothing of who else needs the handle.
		if len(s.holders.Loans) > 0 {
			s.doubt(givenTo(s.holders.Loans[0]))
		}
		s.doubt(s.harmOf(callee, true))
		edit := s.Replace(stmt.Call.Pos(), stmt.Call.End(), "func() { "+s.Source(stmt.Call)+" }()")
		return &Proposal{For: s.verdict.Obligation, Message: "defer a closure, which sees the value that is filled in later", Edits: []syntax.Edit{edit}, Doubt: s.doubted}
	}
	return nil
}

// isOnlySetByAcquire reports whether the handle's variable is still zero at stmt, and stays so unless the acquire sets it.
func (s *site) isOnlySetByAcquire(stmt ast.Stmt) bool {
	for n := range ast.Preorder(s.body) {
		spec, isSpec := n.(*ast.ValueSpec)
		changed := append(syntax.Assigned(n), syntax.AddressOf(n))
		changes := slices.ContainsFunc(changed, func(e ast.Expr) bool { return e != nil && s.Root(e) == s.variable })
		if changes && !syntax.Within(n, s.stmt) && !syntax.Within(n, stmt) && !(isSpec && len(spec.Values) == 0) {
			return false
		}
	}
	return syntax.DeclaredIn(s.variable, s.body)
}
