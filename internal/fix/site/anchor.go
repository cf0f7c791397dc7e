package site

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
)

// An Anchor is a place just after the acquire, at which it is known whether that succeeded.
type Anchor struct {
	Scope     ast.Node   // the block or clause that it is in
	Previous  ast.Stmt   // nil at the start of scope, or in front of a hoisted acquire's statement
	Rest      []ast.Stmt // of scope
	Condition string     // if not empty, the handle is held only if this is true here
}

// Anchors returns the first place that only a success reaches, and the one right behind the acquire if that is another.
func (s *Site) Anchors() []Anchor {
	rest, _ := s.Following(s.Stmt)
	stmts := slices.Concat([]ast.Stmt{s.Stmt}, rest)
	if s.Hoisted != nil {
		a := Anchor{Scope: s.Parent[s.Stmt], Rest: stmts}
		if s.mayYieldNil(nil) {
			a.Condition = s.Name + " != nil"
		}
		return []Anchor{a}
	}
	var anchors []Anchor
	for i, stmt := range stmts {
		if a, ok := s.anchorIn(stmt); ok {
			anchors = append(anchors, a)
			break
		}
		if s.Paths.After[stmt].Only(paths.Held) {
			anchors = append(anchors, Anchor{Scope: s.Parent[stmt], Previous: stmt, Rest: stmts[i+1:]})
			break
		}
		// A success that may yield nil: a failure is not counted on to yield it too.
		if after := s.Paths.After[stmt]; i > 0 && s.hasStatus() && after[paths.Failed] == nil && after[paths.Gone] == nil && after[paths.Held] != nil {
			if condition, ok := s.ConditionAt(after, stmt.End()); ok {
				return []Anchor{{Scope: s.Parent[stmt], Previous: stmt, Rest: stmts[i+1:], Condition: condition}}
			}
		}
	}
	behind := Anchor{Scope: s.Parent[s.Stmt], Previous: s.Stmt, Rest: rest}
	if behind.Condition, _ = s.ConditionAt(s.Paths.After[s.Stmt], s.Stmt.End()); behind.Condition != "" {
		anchors = append(anchors, behind)
	}
	return anchors
}

// anchorIn returns the start of the only branch of an if statement that a success takes.
func (s *Site) anchorIn(stmt ast.Stmt) (Anchor, bool) {
	choice, ok := stmt.(*ast.IfStmt)
	if !ok {
		return Anchor{}, false
	}
	if s.Paths.After[stmt].Only(paths.Held) && !syntax.Within(s.Call, stmt) {
		return Anchor{}, false
	}
	for _, branch := range []ast.Node{choice.Body, choice.Else} {
		if s.Paths.Opening[branch].Only(paths.Held) {
			return Anchor{Scope: branch, Rest: syntax.Statements(branch)}, true
		}
	}
	return Anchor{}, false
}

// ConditionAt returns Go that tells at pos whether a path of state holds the handle, and "" if all do.
func (s *Site) ConditionAt(state paths.State, pos token.Pos) (string, bool) {
	if s.Operand != nil || state[paths.Absent] == nil {
		return paths.Condition(s.Tree, state, pos)
	}
	state[paths.Absent] = nil
	text, ok := paths.Condition(s.Tree, state, pos)
	if !ok {
		return "", false
	}
	if text != "" {
		text += " && "
	}
	return text + s.Name + " != nil", true
}

// Position returns one at which the names are those of the anchor.
func (a *Anchor) Position() token.Pos {
	switch {
	case len(a.Rest) > 0:
		return a.Rest[0].Pos()
	case a.Previous != nil:
		return a.Previous.End()
	}
	return a.Scope.Pos() + 1
}

// InScope reports whether n is in the statements that follow the anchor.
func (a *Anchor) InScope(n ast.Node) bool {
	return len(a.Rest) > 0 && a.Rest[0].Pos() <= n.Pos() && n.End() <= a.Rest[len(a.Rest)-1].End()
}
