package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// atExits releases in front of each statement that leaves the scope with the handle.
func (s *site) atExits() (string, []Edit) {
	if s.condition != "" || s.isReassigned() || s.isOutputRead() || len(s.gotos()) > 0 || s.isUsedByDefer() {
		return "", nil
	}
	var edits []Edit
	if s.hoisted != nil {
		edits = append(edits, s.putAlways(""))
	}
	prelude := len(edits)
	for stmt := range all[ast.Stmt](s.rest...) {
		if s.isInLiteral(stmt) || !s.loses(stmt) {
			continue
		}
		if s.mayBeGone(stmt.End()-1) || s.isHiddenAt(stmt.Pos()) {
			return "", nil
		}
		// The operands of a return are evaluated before what is deferred runs.
		if is[*ast.BranchStmt](stmt) || s.isInert(stmt) && !s.mentionsAny(stmt, s.derived) {
			edits = append(edits, s.before(stmt, s.release))
		} else {
			edits = append(edits, s.before(stmt, "defer "+s.release))
		}
	}
	if len(s.rest) == 0 && s.endsWithScope() {
		edits = append(edits, s.put(s.release))
	} else if len(s.rest) > 0 && !s.diverts(s.rest) && s.endsWithScope() {
		last := s.rest[len(s.rest)-1]
		if s.isHiddenAt(last.End()) {
			return "", nil
		}
		if !s.mayBeReleasedAtEnd() {
			edits = append(edits, s.after(last, s.release))
		}
	}
	if len(edits) == prelude {
		return "", nil
	}
	return "call " + s.release + " before leaving", edits
}

// loses reports whether stmt is a way out on which nothing releases the handle.
func (s *site) loses(stmt ast.Stmt) bool {
	released := slices.ContainsFunc(s.releases, func(r release) bool { return s.reaches(r.node, stmt.Pos()) })
	switch stmt := stmt.(type) {
	case *ast.ReturnStmt:
		if s.verdict.Func.Syntax() != s.function {
			return s.endsWithScope() && !released && !s.isReleasedBy(stmt)
		}
		return slices.ContainsFunc(s.verdict.Evidence.Leaks, func(exit ssa.Instruction) bool { return exit.Pos() == stmt.Pos() })
	case *ast.BranchStmt:
		target := s.targetOf(stmt)
		return within(s.call, target) && !released && s.endsWithScope() && !s.mayBeGone(stmt.Pos())
	case *ast.ExprStmt:
		if call, ok := stmt.X.(*ast.CallExpr); ok && !released && !s.mayBeGone(stmt.Pos()) {
			builtin, ok := s.callee(call).(*types.Builtin)
			return ok && builtin.Name() == "panic"
		}
	}
	return false
}

// mayBeGone reports whether a release at pos could be one too many without the analysis saying so.
func (s *site) mayBeGone(pos token.Pos) bool {
	affects := func(n ast.Node) bool {
		place := s.placeFor(n)
		return n.Pos() <= pos && pos < n.End() || !s.inScope(n) && n.Pos() < pos || s.reaches(n, pos) && !is[*ast.CommClause](place) ||
			is[*ast.CommClause](place) && (place.Pos() <= pos && pos < place.End() || s.reaches(place, pos))
	}
	return slices.ContainsFunc(s.departures, affects) ||
		slices.ContainsFunc(s.releases, func(r release) bool { return (r.unchecked || s.verdict.Pair.Repeat) && affects(r.node) })
}

func (s *site) mayBeReleasedAtEnd() bool {
	survives := func(n ast.Node) bool {
		for n := range s.outwards(n) {
			if s.parent[n] == s.scope {
				return true
			}
			if _, inList := s.following(n); inList && !s.isInLiteral(n) && s.leaves(statements(s.parent[n])) {
				return false
			}
		}
		return true
	}
	return s.keptAtEnd || slices.ContainsFunc(s.departures, survives) || slices.ContainsFunc(s.releases, func(r release) bool { return survives(r.node) })
}

// endsWithScope reports whether nothing outside the scope can use or release the handle.
func (s *site) endsWithScope() bool {
	if slices.ContainsFunc(s.releases, func(r release) bool { return !s.inScope(r.node) }) {
		return false
	}
	for v := range s.derived {
		if !declaredIn(v, s.scope) && !declaredIn(v, s.stmt) && (!s.keyed || v != s.variable) {
			return false
		}
	}
	// Outside a loop, what follows the block may be meant to run with the lock or count.
	return s.scope == s.body || !s.keyed || len(s.releases) > 0 || isLoop(s.parent[s.scope])
}

// isUsedByDefer reports whether a deferred call that is no release needs the handle.
func (s *site) isUsedByDefer() bool {
	for stmt := range all[*ast.DeferStmt](s.body) {
		releases := slices.ContainsFunc(s.releases, func(r release) bool { return within(r.node, stmt) })
		if !releases && s.mentionsAny(stmt, s.derived) {
			return true
		}
	}
	return false
}

// isHiddenAt reports whether a variable that the release names is another one at pos.
func (s *site) isHiddenAt(pos token.Pos) bool {
	if s.operand == nil {
		return false
	}
	for id := range all[*ast.Ident](s.operand) {
		if v, ok := s.Info.ObjectOf(id).(*types.Var); ok && !v.IsField() && v.Pkg() == s.Pkg {
			if _, visible := s.Pkg.Scope().Innermost(pos).LookupParent(id.Name, pos); visible != v {
				return true
			}
		}
	}
	return false
}
