package rewrite

import (
	"go/ast"
	"slices"

	"github.com/pairlint/pairlint/rules"
)

// deferral defers the release at the anchor, in place of the releases that there are.
func (s *site) deferral() (string, []Edit) {
	if s.loop() != nil || s.keptAtEnd || s.isOutputRead() {
		return "", nil
	}
	edits := []Edit{s.put("defer " + s.release)}
	for _, r := range s.releases {
		if stmt, deferred := s.replaceable(r); stmt != nil && s.canWait(stmt, deferred) {
			edits = append(edits, s.remove(stmt))
		} else if !s.mayRepeat() || s.mayRunAfterReturn(r.node) {
			return "", nil
		}
	}
	return "defer " + s.release, edits
}

// mayRunAfterReturn reports whether n can run later than a call that is deferred at the anchor.
func (s *site) mayRunAfterReturn(n ast.Node) bool {
	for n := range s.outwards(n) {
		switch {
		case n == s.function:
			return false
		case is[*ast.GoStmt](n), is[*ast.DeferStmt](n) && n.Pos() < s.call.Pos(), is[*ast.FuncLit](n) && !s.isCalledInPlace(n):
			return true
		}
	}
	return true
}

func (s *site) isCalledInPlace(literal ast.Node) bool {
	call, ok := s.parent[literal].(*ast.CallExpr)
	return ok && call.Fun == literal
}

// isOutputRead reports whether the release completes an output that the function goes on
// to use, as in "return buf.Bytes()". A release at the return would come too late for that.
func (s *site) isOutputRead() bool {
	return s.verdict.Pair.Owed == rules.OnSuccess && slices.ContainsFunc(s.call.Args, func(arg ast.Expr) bool {
		return slices.ContainsFunc(s.rest, func(stmt ast.Stmt) bool { return s.mentions(stmt, s.root(arg)) })
	})
}

// lateBinding turns "defer free(p)" into a closure where p is only filled in afterwards.
func (s *site) lateBinding() []Edit {
	if s.keyed || len(s.releases) > 0 || s.loop() != nil {
		return nil
	}
	for stmt := range all[*ast.DeferStmt](s.body) {
		if s.isPreferred(stmt.Call) && s.mentions(stmt.Call, s.variable) && s.isPureRelease(stmt.Call) &&
			s.dominates(stmt, s.call) && !s.isInLiteral(stmt) && s.isUnset(stmt) {
			return []Edit{s.replace(stmt.Call.Pos(), stmt.Call.End(), "func() { "+s.source(stmt.Call)+" }()")}
		}
	}
	return nil
}

// isUnset reports whether the handle's variable is still zero at stmt, and only the acquire sets it.
func (s *site) isUnset(stmt ast.Stmt) bool {
	for id := range all[*ast.Ident](s.body) {
		if s.Info.Uses[id] == s.variable && id.Pos() < s.stmt.Pos() && !within(id, stmt) {
			return false
		}
		if spec, ok := s.parent[id].(*ast.ValueSpec); s.Info.Defs[id] == s.variable && (!ok || len(spec.Values) > 0) {
			return false
		}
	}
	return declaredIn(s.variable, s.body) && !s.isReassigned()
}
