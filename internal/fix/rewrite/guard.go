package rewrite

import (
	"go/ast"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
)

// guard defers a release that is called off wherever the handle is handed over or released by hand:
//
//	releaseF := true
//	defer func() { if releaseF { f.Close() } }()
//	...
//	releaseF = false
//	return f, nil
//
// A path that was right clears the flag, and so makes no call that it did not make before.
func guard(s *site) (string, []syntax.Edit) {
	if !s.canDefer() || s.isReassigned() {
		return "", nil
	}
	flag := s.fresh("release" + title(lastWord(s.name)))
	if s.isLock() {
		flag = s.fresh("locked")
	}
	var removals []syntax.Edit
	ends := slices.Clone(s.departures)
	for _, r := range s.releases {
		if stmt := s.replaceable(r); stmt != nil && s.canWait(r, stmt) && !s.changesInPlace() && !s.canDepartAfter(stmt) {
			removals = append(removals, s.Remove(stmt))
		} else {
			ends = append(ends, r)
		}
	}
	clears, ok := clearings(s, ends, flag+" = false")
	if !ok || len(clears) == 0 {
		return "", nil
	}
	initial := "true"
	if s.condition != "" {
		initial = s.condition
	}
	text := flag + " := " + initial + "\n" + syntax.Block("defer func()", syntax.Block("if "+flag, s.release.text)) + "()"
	return "defer " + s.release.text + " unless the handle is gone by then", slices.Concat([]syntax.Edit{s.putAlways(text)}, clears, removals)
}

// canDepartAfter reports whether the flag may be cleared after stmt, so that the guard would not stand in for it.
func (s *site) canDepartAfter(stmt ast.Stmt) bool {
	return slices.ContainsFunc(slices.Concat(s.releases, s.departures), func(e end) bool {
		return slices.ContainsFunc(s.paths.Steps(s.paths.Reaching[e.step][paths.Gone]), func(step ast.Node) bool { return syntax.Within(step, stmt) })
	})
}

// clearings returns the edits that run a statement in front of each of the ends.
func clearings(s *site, ends []end, clear string) ([]syntax.Edit, bool) {
	// A literal clears the flag only when it runs, so what comes after it in the text must do so too.
	anyInLiteral := slices.ContainsFunc(ends, func(e end) bool { return e.point != e.step })
	slices.SortStableFunc(ends, func(a, b end) int { return int(a.point.Pos() - b.point.Pos()) })
	var edits []syntax.Edit
	var cleared []ast.Node
	for _, e := range ends {
		place := placeFor(s, e.point)
		isClear := !anyInLiteral && s.paths.Reaching[e.step][paths.Held] == nil
		switch {
		case isClear, slices.Contains(cleared, place), e.step.End() < s.position():
			continue
		case !s.inScope(place):
			return nil, false
		}
		cleared = append(cleared, place)
		if clause, ok := place.(*ast.CommClause); ok {
			edits = append(edits, s.Inside(clause.Colon, clear))
		} else {
			edits = append(edits, s.Before(place, clear))
		}
	}
	if s.keptAtEnd && s.paths.Closing[s.body][paths.Held] != nil {
		if s.scope != s.body || len(s.rest) == 0 {
			return nil, false
		}
		edits = append(edits, s.After(s.rest[len(s.rest)-1], clear))
	}
	return edits, true
}

// placeFor returns the statement in front of which to note that n runs, or the clause of a select that n is the send of.
func placeFor(s *site, n ast.Node) ast.Node {
	for n := range s.Outwards(n) {
		if clause, ok := s.Parent[n].(*ast.CommClause); ok && clause.Comm == n && syntax.Is[*ast.SendStmt](n) {
			return clause
		}
		// A goto would pass by what stands in front of its label.
		if _, inList := s.Following(n); inList || syntax.Is[*ast.LabeledStmt](s.Parent[n]) {
			return n
		}
	}
	return s.function
}
