package site

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
)

// An Exit is a place at which some path may lose the handle.
type Exit struct {
	// Node is a statement that leaves, a block whose end does, or what unwinds.
	Node    ast.Node
	State   paths.State
	Unwinds bool
}

// FindExits lists the ways out of the anchor's scope if the handle ends with that, and else those out of the function.
func (s *Site) FindExits() {
	scope, stmts := ast.Node(s.Body), s.Body.List
	if s.EndsWithScope() {
		scope, stmts = s.Scope, s.Rest
	}
	s.Exits = nil
	add := func(e Exit) {
		if e.State[paths.Held] != nil {
			s.Exits = append(s.Exits, e)
		}
	}
	for stmt := range syntax.All[ast.Stmt](stmts...) {
		switch stmt := stmt.(type) {
		case *ast.ReturnStmt:
			add(Exit{Node: stmt, State: s.Paths.After[stmt]})
		case *ast.BranchStmt:
			if scope != s.Body && s.LeavesScope(stmt) {
				add(Exit{Node: stmt, State: s.Paths.After[stmt]})
			}
		case *ast.ExprStmt:
			if call, ok := stmt.X.(*ast.CallExpr); ok && s.Callee(call).Full == "panic" {
				add(Exit{Node: stmt, State: s.Paths.Before[stmt], Unwinds: true})
			}
		}
	}
	if scope != s.Body || !s.KeptAtEnd {
		add(Exit{Node: scope, State: s.Paths.Closing[scope]})
	}
}

// LeavesScope reports whether a branch goes out of the anchor's scope.
func (s *Site) LeavesScope(branch *ast.BranchStmt) bool {
	switch branch.Tok {
	case token.GOTO:
		label := s.Info.Uses[branch.Label].Pos()
		return label < s.Position() || label >= s.Scope.End()
	case token.FALLTHROUGH:
		return s.Parent[branch] == s.Scope
	}
	return !s.IsInLiteral(branch) && !s.InScope(s.TargetOf(branch))
}

// EndsWithScope reports whether nothing after the anchor's scope can use or release the handle.
func (s *Site) EndsWithScope() bool {
	isOutside := func(e End) bool {
		return !syntax.Within(e.Step, s.Scope) && s.Paths.Reaching[e.Step][paths.Held] != nil
	}
	switch {
	case s.Scope == s.Body:
		return true
	case slices.ContainsFunc(s.Releases, isOutside), slices.ContainsFunc(s.Departures, isOutside), s.KeptAtEnd:
		return false
	case s.Keyed:
		// Outside a loop, what follows the block may be meant to run with the lock or count.
		return len(s.Releases) > 0 || syntax.IsLoop(s.Parent[s.Scope])
	}
	return !slices.ContainsFunc(s.Holders.Holders(), s.outlivesScope)
}

func (s *Site) outlivesScope(v *types.Var) bool {
	if loop := s.LoopAround(s.Call); v.Kind() == types.ResultVar || loop != nil && !syntax.DeclaredIn(v, loop) {
		return true
	}
	for id := range syntax.All[*ast.Ident](s.Body) {
		if s.Info.Uses[id] == v && (id.Pos() >= s.Scope.End() || s.IsInLiteral(id) && !syntax.Within(id, s.Scope)) {
			return true
		}
	}
	return false
}

// IsMainExit reports whether an exit is where the function goes if no branch takes it elsewhere.
func IsMainExit(s *Site, e Exit) bool {
	return e.Node == s.Scope || e.Node == s.Body || s.Parent[e.Node] == s.Scope || s.Parent[e.Node] == s.Body
}
