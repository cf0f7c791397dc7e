package rewrite

import (
	"go/ast"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/site"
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
func guard(s *site.Site) (string, []syntax.Edit) {
	if !canDefer(s) || isReassigned(s) {
		return "", nil
	}
	flag := s.Fresh("release" + site.Title(site.LastWord(s.Name)))
	if s.IsLock() {
		flag = s.Fresh("locked")
	}
	var removals []syntax.Edit
	ends := slices.Clone(s.Departures)
	for _, r := range s.Releases {
		if stmt := replaceable(s, r); stmt != nil && canWait(s, r, stmt) && !changesInPlace(s) && !canDepartAfter(s, stmt) {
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
	if s.Condition != "" {
		initial = s.Condition
	}
	text := flag + " := " + initial + "\n" + syntax.Block("defer func()", syntax.Block("if "+flag, s.Release.Text)) + "()"
	return "defer " + s.Release.Text + " unless the handle is gone by then", slices.Concat([]syntax.Edit{putAlways(s, text)}, clears, removals)
}

// canDepartAfter reports whether the flag may be cleared after stmt, so that the guard would not stand in for it.
func canDepartAfter(s *site.Site, stmt ast.Stmt) bool {
	return slices.ContainsFunc(slices.Concat(s.Releases, s.Departures), func(e site.End) bool {
		return slices.ContainsFunc(s.Paths.Steps(s.Paths.Reaching[e.Step][paths.Gone]), func(step ast.Node) bool { return syntax.Within(step, stmt) })
	})
}

// clearings returns the edits that run a statement in front of each of the ends.
func clearings(s *site.Site, ends []site.End, clear string) ([]syntax.Edit, bool) {
	// A literal clears the flag only when it runs, so what comes after it in the text must do so too.
	anyInLiteral := slices.ContainsFunc(ends, func(e site.End) bool { return e.Point != e.Step })
	slices.SortStableFunc(ends, func(a, b site.End) int { return int(a.Point.Pos() - b.Point.Pos()) })
	var edits []syntax.Edit
	var cleared []ast.Node
	for _, e := range ends {
		place := placeFor(s, e.Point)
		isClear := !anyInLiteral && s.Paths.Reaching[e.Step][paths.Held] == nil
		switch {
		case isClear, slices.Contains(cleared, place), e.Step.End() < s.Position():
			continue
		case !s.InScope(place):
			return nil, false
		}
		cleared = append(cleared, place)
		if clause, ok := place.(*ast.CommClause); ok {
			edits = append(edits, s.Inside(clause.Colon, clear))
		} else {
			edits = append(edits, s.Before(place, clear))
		}
	}
	if s.KeptAtEnd && s.Paths.Closing[s.Body][paths.Held] != nil {
		if s.Scope != s.Body || len(s.Rest) == 0 {
			return nil, false
		}
		edits = append(edits, s.After(s.Rest[len(s.Rest)-1], clear))
	}
	return edits, true
}

// placeFor returns the statement in front of which to note that n runs, or the clause of a select that n is the send of.
func placeFor(s *site.Site, n ast.Node) ast.Node {
	for n := range s.Outwards(n) {
		if clause, ok := s.Parent[n].(*ast.CommClause); ok && clause.Comm == n && syntax.Is[*ast.SendStmt](n) {
			return clause
		}
		// A goto would pass by what stands in front of its label.
		if _, inList := s.Following(n); inList || syntax.Is[*ast.LabeledStmt](s.Parent[n]) {
			return n
		}
	}
	return s.Enclosing
}
