package rewrite

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
)

// An anchor is a place just after the acquire, at which it is known whether that succeeded.
type anchor struct {
	scope     ast.Node   // the block or clause that it is in
	previous  ast.Stmt   // nil at the start of scope, or in front of a hoisted acquire's statement
	rest      []ast.Stmt // of scope
	condition string     // if not empty, the handle is held only if this is true here
}

// anchors returns the first place that only a success reaches, and the one right behind the acquire if that is another.
func (s *site) anchors() []anchor {
	rest, _ := s.Following(s.stmt)
	stmts := slices.Concat([]ast.Stmt{s.stmt}, rest)
	if s.hoisted != nil {
		a := anchor{scope: s.Parent[s.stmt], rest: stmts}
		if s.mayYieldNil(nil) {
			a.condition = s.name + " != nil"
		}
		return []anchor{a}
	}
	var anchors []anchor
	for i, stmt := range stmts {
		if a, ok := s.anchorIn(stmt); ok {
			anchors = append(anchors, a)
			break
		}
		if s.paths.After[stmt].Only(paths.Held) {
			anchors = append(anchors, anchor{scope: s.Parent[stmt], previous: stmt, rest: stmts[i+1:]})
			break
		}
	}
	behind := anchor{scope: s.Parent[s.stmt], previous: s.stmt, rest: rest}
	if behind.condition, _ = s.conditionAt(s.paths.After[s.stmt], s.stmt.End()); behind.condition != "" {
		anchors = append(anchors, behind)
	}
	return anchors
}

// anchorIn returns the start of the only branch of an if statement that a success takes.
func (s *site) anchorIn(stmt ast.Stmt) (anchor, bool) {
	choice, ok := stmt.(*ast.IfStmt)
	if !ok {
		return anchor{}, false
	}
	if s.paths.After[stmt].Only(paths.Held) && !syntax.Within(s.call, stmt) {
		return anchor{}, false
	}
	for _, branch := range []ast.Node{choice.Body, choice.Else} {
		if s.paths.Opening[branch].Only(paths.Held) {
			return anchor{scope: branch, rest: syntax.Statements(branch)}, true
		}
	}
	return anchor{}, false
}

// conditionAt returns Go that tells at pos whether a path of state holds the handle, and "" if all do.
func (s *site) conditionAt(state paths.State, pos token.Pos) (string, bool) {
	if s.operand != nil || state[paths.Absent] == nil {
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
	return text + s.name + " != nil", true
}

// put inserts statements at the anchor, to run if the handle is held.
func (s *site) put(text string) syntax.Edit { return s.putAlways(onlyIf(s.condition, text)) }

func onlyIf(condition, text string) string {
	if condition == "" {
		return text
	}
	return syntax.Block("if "+condition, text)
}

func (s *site) putAlways(text string) syntax.Edit {
	switch {
	case s.hoisted != nil && text == "":
		return s.Before(s.stmt, s.name+" := "+s.Source(s.hoisted))
	case s.hoisted != nil:
		return s.Before(s.stmt, s.name+" := "+s.Source(s.hoisted)+"\n"+text)
	case s.previous != nil:
		return s.After(s.previous, text)
	}
	return s.Inside(s.scope.Pos(), text)
}

// position returns one at which the names are those of the anchor.
func (a *anchor) position() token.Pos {
	switch {
	case len(a.rest) > 0:
		return a.rest[0].Pos()
	case a.previous != nil:
		return a.previous.End()
	}
	return a.scope.Pos() + 1
}

func (a *anchor) inScope(n ast.Node) bool {
	return len(a.rest) > 0 && a.rest[0].Pos() <= n.Pos() && n.End() <= a.rest[len(a.rest)-1].End()
}
