package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/holding"
	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// An exit is a place at which some path may lose the handle.
type exit struct {
	// node is a statement that leaves, a block whose end does, or what unwinds.
	node    ast.Node
	state   paths.State
	unwinds bool
}

// findExits lists the ways out of the anchor's scope if the handle ends with that, and else those out of the function.
func (s *site) findExits() {
	scope, stmts := ast.Node(s.body), s.body.List
	if s.endsWithScope() {
		scope, stmts = s.scope, s.rest
	}
	s.exits = nil
	add := func(e exit) {
		if e.state[paths.Held] != nil {
			s.exits = append(s.exits, e)
		}
	}
	for stmt := range syntax.All[ast.Stmt](stmts...) {
		switch stmt := stmt.(type) {
		case *ast.ReturnStmt:
			add(exit{node: stmt, state: s.paths.After[stmt]})
		case *ast.BranchStmt:
			if scope != s.body && s.leavesScope(stmt) {
				add(exit{node: stmt, state: s.paths.After[stmt]})
			}
		case *ast.ExprStmt:
			if call, ok := stmt.X.(*ast.CallExpr); ok && s.Callee(call).Full == "panic" {
				add(exit{node: stmt, state: s.paths.Before[stmt], unwinds: true})
			}
		}
	}
	if scope != s.body || !s.keptAtEnd {
		add(exit{node: scope, state: s.paths.Closing[scope]})
	}
}

func (s *site) leavesScope(branch *ast.BranchStmt) bool {
	switch branch.Tok {
	case token.GOTO:
		label := s.Info.Uses[branch.Label].Pos()
		return label < s.position() || label >= s.scope.End()
	case token.FALLTHROUGH:
		return s.Parent[branch] == s.scope
	}
	return !s.isInLiteral(branch) && !s.inScope(s.TargetOf(branch))
}

// endsWithScope reports whether nothing after the anchor's scope can use or release the handle.
func (s *site) endsWithScope() bool {
	isOutside := func(e end) bool {
		return !syntax.Within(e.step, s.scope) && s.paths.Reaching[e.step][paths.Held] != nil
	}
	switch {
	case s.scope == s.body:
		return true
	case slices.ContainsFunc(s.releases, isOutside), slices.ContainsFunc(s.departures, isOutside), s.keptAtEnd:
		return false
	case s.keyed:
		// Outside a loop, what follows the block may be meant to run with the lock or count.
		return len(s.releases) > 0 || syntax.IsLoop(s.Parent[s.scope])
	}
	return !slices.ContainsFunc(s.holders.Holders(), s.outlivesScope)
}

func (s *site) outlivesScope(v *types.Var) bool {
	if loop := s.LoopAround(s.call); v.Kind() == types.ResultVar || loop != nil && !syntax.DeclaredIn(v, loop) {
		return true
	}
	for id := range syntax.All[*ast.Ident](s.body) {
		if s.Info.Uses[id] == v && (id.Pos() >= s.scope.End() || s.isInLiteral(id) && !syntax.Within(id, s.scope)) {
			return true
		}
	}
	return false
}

// atExits releases in front of each exit. No other path changes, since
// every path that reaches one of them holds the handle or can tell that it does not.
func atExits(s *site) (string, []syntax.Edit) {
	if s.isReassigned() {
		return "", nil
	}
	s.defers = false
	var edits []syntax.Edit
	for _, e := range s.exits {
		if s.pair.Owed == rules.OnSuccess && fails(s, e) {
			continue
		}
		edit, ok := s.releaseAt(e)
		if !ok {
			return "", nil
		}
		edits = append(edits, edit)
	}
	if len(edits) == 0 {
		return "", nil
	}
	if s.hoisted != nil {
		edits = slices.Insert(edits, 0, s.putAlways(""))
	}
	return "call " + s.release.text + " before leaving", edits
}

func (s *site) releaseAt(e exit) (syntax.Edit, bool) {
	stmts, pos := syntax.Statements(e.node), e.node.Pos()
	isEnd := e.node == s.scope || e.node == s.body
	if isEnd {
		pos = e.node.End() - 1
	}
	condition, known := s.conditionAt(e.state, pos)
	switch {
	case !known, !s.areNamesVisible(pos), s.isNeededByDefer(e), s.isOutputReadBy(e):
		return syntax.Edit{}, false
	case isEnd && len(stmts) == 0:
		return s.Inside(e.node.Pos(), onlyIf(condition, s.release.text)), true
	case isEnd:
		return s.After(stmts[len(stmts)-1], onlyIf(condition, s.release.text)), true
	case !s.hasNeedOfHandle(e.node), retakes(s, e):
		return s.Before(e.node, onlyIf(condition, s.release.text)), true
	}
	// The operands of a return are evaluated before what is deferred runs, and this is the first to.
	return s.Before(e.node, onlyIf(condition, "defer "+s.release.text)), true
}

// isNeededByDefer reports whether a call that has been deferred at an exit may need the handle.
func (s *site) isNeededByDefer(e exit) bool {
	return slices.ContainsFunc(s.defersOf(e.state[paths.Held]), func(d *ast.DeferStmt) bool {
		if !s.isLock() {
			return d.Pos() > s.call.Pos() && s.holders.IsUsedIn(d)
		}
		// One that runs after an unlock on another path evidently can.
		return d.Pos() > s.call.Pos() && !slices.ContainsFunc(s.releases, func(r end) bool {
			return slices.Contains(s.defersOf(s.paths.Reaching[r.step][paths.Held]), d)
		})
	})
}

// hasNeedOfHandle reports whether the operands of a statement may come out otherwise after the release.
func (s *site) hasNeedOfHandle(stmt ast.Node) bool {
	for e := range syntax.All[ast.Expr](stmt) {
		call, isCall := e.(*ast.CallExpr)
		if isCall && !s.IsConversion(call) && s.Callee(call).Full != "panic" && !holding.IsIdle(s.Package, s.Callee(call)) {
			return true // it may ask for the last error, which the release can overwrite
		}
		receive, isUnary := e.(*ast.UnaryExpr)
		if isUnary && receive.Op == token.ARROW || s.isLock() && s.mayReadGuarded(e) {
			return true
		}
	}
	return !s.isLock() && s.holders.IsUsedIn(stmt)
}

// mayReadGuarded reports whether e itself reads shared memory, or is an argument through which a call can.
func (s *site) mayReadGuarded(e ast.Expr) bool {
	if call, ok := s.Parent[e].(*ast.CallExpr); ok && e != call.Fun && !s.Info.Types[e].IsType() {
		if t := s.ResultType(e, 0); !syntax.IsError(t) && !syntax.IsBasic(t, types.IsConstType) {
			return true
		}
	}
	return s.isShared(e)
}

// isOutputReadBy reports whether the release completes an output that the function
// uses on the way to an exit, as in "return buf.Bytes()". A release there would come too late.
func (s *site) isOutputReadBy(e exit) bool {
	return s.pair.Owed == rules.OnSuccess && slices.ContainsFunc(s.paths.Steps(e.state[paths.Held]), func(step ast.Node) bool {
		return !syntax.Within(s.call, step) && slices.ContainsFunc(s.call.Args, func(arg ast.Expr) bool { return s.Mentions(step, s.Root(arg)) })
	})
}
