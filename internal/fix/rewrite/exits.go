package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/doubt"
	"github.com/pairlint/pairlint/internal/fix/holding"
	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// atExits releases in front of each exit. No other path changes, since
// every path that reaches one of them holds the handle or can tell that it does not.
func atExits(s *site.Site) (string, []syntax.Edit) {
	if isReassigned(s) {
		return "", nil
	}
	s.Defers = false
	var edits []syntax.Edit
	for _, e := range s.Exits {
		if s.Pair.Owed == rules.OnSuccess && site.Fails(s, e) {
			continue
		}
		edit, ok := releaseAt(s, e)
		if !ok {
			return "", nil
		}
		edits = append(edits, edit)
	}
	if len(edits) == 0 {
		return "", nil
	}
	if s.Hoisted != nil {
		edits = slices.Insert(edits, 0, putAlways(s, ""))
	}
	return "call " + s.Release.Text + " before leaving", edits
}

func releaseAt(s *site.Site, e site.Exit) (syntax.Edit, bool) {
	stmts, pos := syntax.Statements(e.Node), e.Node.Pos()
	isEnd := e.Node == s.Scope || e.Node == s.Body
	if isEnd {
		pos = e.Node.End() - 1
	}
	condition, known := s.ConditionAt(e.State, pos)
	switch {
	case !known, !s.AreNamesVisible(pos), isNeededByDefer(s, e), isOutputReadBy(s, e):
		return syntax.Edit{}, false
	case isInIteration(s, e.Node) && syntax.Is[*ast.BranchStmt](e.Node):
		return syntax.Edit{}, false
	case isEnd && len(stmts) == 0:
		return s.Inside(e.Node.Pos(), onlyIf(condition, s.Release.Text)), true
	case isEnd:
		return s.After(stmts[len(stmts)-1], onlyIf(condition, s.Release.Text)), true
	case !hasNeedOfHandle(s, e.Node) && !isInIteration(s, e.Node), doubt.Retakes(s, e):
		return s.Before(e.Node, onlyIf(condition, s.Release.Text)), true
	}
	// The operands of a return are evaluated before what is deferred runs, and this is the first to.
	return s.Before(e.Node, onlyIf(condition, "defer "+s.Release.Text)), true
}

// isInIteration reports whether an exit leaves a loop over a function that may need the handle.
// The rest of that function runs after the statement:
//
//	for row := range rows(stmt) { // defers C.reset(stmt)
//		return row
//	}
func isInIteration(s *site.Site, exit ast.Node) bool {
	for loop := s.LoopAround(exit); loop != nil && loop.Pos() > s.Call.Pos(); loop = s.LoopAround(loop) {
		over, ok := loop.(*ast.RangeStmt)
		if !ok {
			continue
		}
		_, isFunc := s.Info.TypeOf(over.X).Underlying().(*types.Signature)
		if isFunc && (s.IsLock() || s.Holders.IsUsedIn(over.X)) {
			return true
		}
	}
	return false
}

// isNeededByDefer reports whether a call that has been deferred at an exit may need the handle.
func isNeededByDefer(s *site.Site, e site.Exit) bool {
	return slices.ContainsFunc(s.DefersOf(e.State[paths.Held]), func(d *ast.DeferStmt) bool {
		if !s.IsLock() {
			return d.Pos() > s.Call.Pos() && s.Holders.IsUsedIn(d)
		}
		// One that runs after an unlock on another path evidently can.
		return d.Pos() > s.Call.Pos() && !slices.ContainsFunc(s.Releases, func(r site.End) bool {
			return slices.Contains(s.DefersOf(s.Paths.Reaching[r.Step][paths.Held]), d)
		})
	})
}

// hasNeedOfHandle reports whether the operands of a statement may come out otherwise after the release.
func hasNeedOfHandle(s *site.Site, stmt ast.Node) bool {
	for e := range syntax.All[ast.Expr](stmt) {
		call, isCall := e.(*ast.CallExpr)
		if isCall && !s.IsConversion(call) && s.Callee(call).Full != "panic" && !holding.IsIdle(s.Package, s.Callee(call)) {
			return true // it may ask for the last error, which the release can overwrite
		}
		receive, isUnary := e.(*ast.UnaryExpr)
		if isUnary && receive.Op == token.ARROW || s.IsLock() && mayReadGuarded(s, e) {
			return true
		}
	}
	return !s.IsLock() && s.Holders.IsUsedIn(stmt)
}

// mayReadGuarded reports whether e itself reads shared memory, or is an argument through which a call can.
func mayReadGuarded(s *site.Site, e ast.Expr) bool {
	if call, ok := s.Parent[e].(*ast.CallExpr); ok && e != call.Fun && !s.Info.Types[e].IsType() {
		if t := s.ResultType(e, 0); !syntax.IsError(t) && !syntax.IsBasic(t, types.IsConstType) {
			return true
		}
	}
	return s.IsShared(e)
}

// isOutputReadBy reports whether the release completes an output that the function
// uses on the way to an exit, as in "return buf.Bytes()". A release there would come too late.
func isOutputReadBy(s *site.Site, e site.Exit) bool {
	return s.Pair.Owed == rules.OnSuccess && slices.ContainsFunc(s.Paths.Steps(e.State[paths.Held]), func(step ast.Node) bool {
		return !syntax.Within(s.Call, step) && slices.ContainsFunc(s.Call.Args, func(arg ast.Expr) bool { return s.Mentions(step, s.Root(arg)) })
	})
}
