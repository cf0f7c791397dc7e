package rewrite

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// An end is a place at which the function releases the handle, or lets it go.
//
//	stop := func() { f.Close() } // the node
//	defer func() {               // the step
//		stop()                   // the point
//	}()
type end struct {
	node ast.Node
	// point is the last that the function itself runs on the way to the node, with the literals that it calls or defers.
	point ast.Node
	// step is the same without those literals.
	step ast.Node
}

// findEnds follows the handle along the paths of the function. It fails if an end has no place in them.
func (s *site) findEnds() bool {
	var releases, departures []ast.Node
	evidence := s.verdict.Evidence
	for _, instr := range evidence.Releases {
		releases = append(releases, s.nodeOf(instr))
	}
	for _, call := range s.holders.Releases {
		releases = append(releases, call)
	}
	for _, instr := range evidence.HandOvers {
		// The sends of a select are among the departures.
		if node := s.nodeOf(instr); !syntax.Is[*ast.SelectStmt](node) {
			departures = append(departures, node)
		}
	}
	for _, instr := range evidence.Keeps {
		if node := s.nodeOf(instr); node != nil {
			departures = append(departures, node)
		} else {
			s.keptAtEnd = true
		}
	}
	departures = append(departures, s.holders.Departures...)
	if slices.ContainsFunc(slices.Concat(releases, departures), s.isOutOfReach) {
		return false
	}
	s.releases, s.departures = s.endsOf(releases), s.endsOf(departures)

	query := paths.Query{Tree: s.Tree, Function: s.function, Acquire: s.call, Outcomes: s.outcomes(), Ends: map[ast.Node]paths.End{}}
	for _, e := range slices.Concat(s.releases, s.departures) {
		query.Ends[e.step] = s.describe(e)
	}
	s.paths = paths.Find(query)
	s.releasedByEarlier = slices.ContainsFunc(s.releases, s.isEarly) || !s.keyed && slices.ContainsFunc(s.departures, s.isEarly)
	isUnreached := func(e end) bool {
		state := s.paths.Reaching[e.step]
		return state[paths.Held] == nil && state[paths.Gone] == nil
	}
	s.releases, s.departures = slices.DeleteFunc(s.releases, isUnreached), slices.DeleteFunc(s.departures, isUnreached)
	return true
}

// isOutOfReach reports whether n is neither an expression nor a simple statement of the function.
func (s *site) isOutOfReach(n ast.Node) bool {
	switch n.(type) {
	case ast.Expr, *ast.AssignStmt, *ast.ValueSpec, *ast.SendStmt, *ast.GoStmt, *ast.DeferStmt, *ast.ReturnStmt:
		return !syntax.Within(n, s.body)
	}
	return true
}

// isEarly reports whether an end is set up before the acquire, and can take effect after it.
func (s *site) isEarly(e end) bool {
	if e.step.Pos() >= s.call.Pos() || s.paths.Reaching[e.step].IsDead() {
		return false
	}
	if deferred := s.DeferOf(e.step, s.function); deferred != nil {
		return slices.Contains(s.earlierDefers(), deferred)
	}
	return e.point != e.node || !syntax.Is[*ast.CallExpr](e.node)
}

// earlierDefers returns the statements that may have deferred a call by the time of the acquire.
func (s *site) earlierDefers() []*ast.DeferStmt {
	var defers []*ast.DeferStmt
	for _, facts := range s.paths.Before[s.stmt] {
		defers = append(defers, s.defersOf(facts)...)
	}
	return defers
}

func (s *site) defersOf(facts *paths.Facts) []*ast.DeferStmt {
	var defers []*ast.DeferStmt
	for _, step := range s.paths.Steps(facts) {
		if stmt, ok := step.(*ast.DeferStmt); ok {
			defers = append(defers, stmt)
		}
	}
	return defers
}

// isNeededByEarlierDefer reports whether code that would run after any release of a fix uses or releases the handle.
func (s *site) isNeededByEarlierDefer() bool {
	// What was there before the acquire is there after the release.
	return s.releasedByEarlier || !s.keyed && slices.ContainsFunc(s.earlierDefers(), func(d *ast.DeferStmt) bool { return s.holders.IsUsedIn(d) })
}

func (s *site) endsOf(nodes []ast.Node) []end {
	var ends []end
	for _, node := range nodes {
		for _, point := range s.pointsOf(node, map[*types.Var]bool{}) {
			if e := (end{node, point, s.stepOf(point)}); !slices.Contains(ends, e) {
				ends = append(ends, e)
			}
		}
	}
	slices.SortStableFunc(ends, func(a, b end) int { return int(a.point.Pos() - b.point.Pos()) })
	return ends
}

// pointsOf returns n, or if it is in a literal that runs at some other time, the places that can set that going.
func (s *site) pointsOf(n ast.Node, seen map[*types.Var]bool) []ast.Node {
	point := n
	for literal := s.FunctionOf(n); literal != s.function; literal = s.FunctionOf(literal) {
		call, names := s.CallOf(literal), s.Assignees(literal.(ast.Expr))
		switch {
		case call != nil && syntax.Is[*ast.GoStmt](s.Parent[call]):
			point = s.Parent[call]
		case call != nil:
		case len(names) == 1 && s.Var(names[0]) != nil && syntax.DeclaredIn(s.Var(names[0]), s.body):
			return s.pointsOfUses(s.Var(names[0]), seen)
		default:
			point = literal
		}
	}
	return []ast.Node{point}
}

func (s *site) pointsOfUses(v *types.Var, seen map[*types.Var]bool) []ast.Node {
	if seen[v] {
		return nil
	}
	seen[v] = true
	var points []ast.Node
	for id := range syntax.All[*ast.Ident](s.body) {
		if s.Info.Uses[id] == v && !slices.Contains(syntax.Assigned(s.Parent[id]), ast.Expr(id)) {
			points = append(points, s.pointsOf(id, seen)...)
		}
	}
	return points
}

// stepOf returns n, or if it is in a literal, what the function itself does with the outermost one.
func (s *site) stepOf(n ast.Node) ast.Node {
	for s.isInLiteral(n) {
		if n = s.FunctionOf(n); s.CallOf(n) != nil {
			n = s.CallOf(n)
		}
	}
	return n
}

func (s *site) describe(e end) paths.End {
	if e.step != e.point {
		return paths.End{Perhaps: !s.isAlwaysReached(e.point)}
	}
	// As rows.Next closes the rows when it returns false.
	if call, ok := e.step.(*ast.CallExpr); ok {
		op := s.Callee(call).Op(rules.Release, s.pair)
		if op != nil && op.OK != nil && op.OK.Of.Root == rules.Result && op.OK.Of.Index == 0 {
			when, unless := rangesOf(op.OK, s.ResultType(call, 0))
			return paths.End{When: &when, Unless: &unless}
		}
	}
	return paths.End{}
}

// isAlwaysReached reports whether the literals around n run it unless they panic.
func (s *site) isAlwaysReached(n ast.Node) bool {
	for ; s.isInLiteral(n); n = s.FunctionOf(n) {
		body, stmt := syntax.Body(s.FunctionOf(n)), s.StatementOf(n)
		if s.Parent[stmt] != body {
			return false
		}
		for ret := range syntax.All[*ast.ReturnStmt](body) {
			if ret.End() < n.Pos() {
				return false
			}
		}
	}
	return true
}
