package rewrite

import (
	"go/ast"
	"go/token"
	"slices"
)

// guard defers a release that is called off where the handle is handed over or released by hand:
//
//	releaseF := true
//	defer func() { if releaseF { f.Close() } }()
//	...
//	releaseF = false
//	return f, nil
func (s *site) guard() (string, []Edit) {
	if s.loop() != nil || s.isReassigned() || s.isOutputRead() || len(s.gotos()) > 0 {
		return "", nil
	}
	flag := s.fresh("release" + title(lastWord(s.name)))
	if s.isLock() {
		flag = s.fresh("locked")
	}
	var edits []Edit
	points := slices.Clone(s.departures)
	for _, r := range s.releases {
		if stmt, deferred := s.replaceable(r); stmt != nil && s.canWait(stmt, deferred) && !s.mayHaveDeparted(stmt, deferred) {
			edits = append(edits, s.remove(stmt))
		} else {
			points = append(points, r.node)
		}
	}
	clears, ok := s.clearings(points, flag+" = false")
	if !ok || len(clears) == 0 {
		return "", nil
	}
	initial := "true"
	if s.condition != "" {
		initial = s.condition
	}
	text := flag + " := " + initial + "\n" + block("defer func()", block("if "+flag, s.release)) + "()"
	return "defer " + s.release + " unless the handle is gone by then", slices.Concat([]Edit{s.putAlways(text)}, clears, edits)
}

// mayHaveDeparted reports whether a release can run after a departure. The guard would not stand in for it.
func (s *site) mayHaveDeparted(stmt ast.Stmt, deferred bool) bool {
	return slices.ContainsFunc(s.departures, func(d ast.Node) bool {
		return s.reaches(d, stmt.Pos()) || deferred && s.reaches(stmt, d.Pos()) && !(s.runsOnError(stmt) && s.returnsNil(d))
	})
}

// runsOnError reports whether stmt is "defer func() { if err != nil { ... } }()".
func (s *site) runsOnError(stmt ast.Stmt) bool {
	for choice := range all[*ast.IfStmt](stmt) {
		test, ok := choice.Cond.(*ast.BinaryExpr)
		return ok && test.Op == token.NEQ && isError(s.Info.TypeOf(test.X)) && s.Info.Types[test.Y].IsNil()
	}
	return false
}

func (s *site) returnsNil(n ast.Node) bool {
	ret, ok := n.(*ast.ReturnStmt)
	return ok && len(ret.Results) > 0 && s.Info.Types[ret.Results[len(ret.Results)-1]].IsNil()
}

// clearings returns the edits that run a statement in front of each of the points.
func (s *site) clearings(points []ast.Node, clear string) ([]Edit, bool) {
	slices.SortFunc(points, func(a, b ast.Node) int { return int(a.Pos() - b.Pos()) })
	var edits []Edit
	var cleared []ast.Node
	for _, n := range points {
		place := s.placeFor(n)
		if !s.inScope(place) {
			return nil, false
		}
		if slices.ContainsFunc(cleared, func(c ast.Node) bool { return c == place || within(place, c) || s.dominates(c, place) }) {
			continue
		}
		cleared = append(cleared, place)
		if clause, ok := place.(*ast.CommClause); ok {
			edits = append(edits, s.inside(clause.Colon, clear))
		} else {
			edits = append(edits, s.before(place, clear))
		}
	}
	if s.keptAtEnd {
		if s.scope != s.body || len(s.rest) == 0 || s.diverts(s.rest) {
			return nil, false
		}
		if last := s.rest[len(s.rest)-1]; !slices.ContainsFunc(cleared, func(c ast.Node) bool { return s.parent[c] == s.body }) {
			edits = append(edits, s.after(last, clear))
		}
	}
	return edits, true
}

// placeFor returns the statement in front of which to note that n runs, or the clause of a select that n decides on.
func (s *site) placeFor(n ast.Node) ast.Node {
	var place ast.Node
	for n := range s.outwards(n) {
		if n == s.function {
			break
		}
		clause, _ := s.parent[n].(*ast.CommClause)
		_, inList := s.following(n)
		switch {
		case is[*ast.GoStmt](n), is[*ast.FuncLit](n) && !s.isCalledInPlace(n):
			place = s.statementOf(n)
		case place != nil:
		case clause != nil && clause.Comm == n:
			place = clause
		case inList:
			place = n
		}
	}
	if choice, ok := place.(*ast.SelectStmt); ok {
		for _, stmt := range choice.Body.List {
			if send, ok := stmt.(*ast.CommClause).Comm.(*ast.SendStmt); ok && s.carries(send.Value, s.holding, false) {
				return stmt
			}
		}
	}
	if place == nil {
		return s.function
	}
	return place
}
