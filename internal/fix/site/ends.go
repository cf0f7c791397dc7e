package site

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// An End is a place at which the function releases the handle, or lets it go.
//
//	stop := func() { f.Close() } // the node
//	defer func() {               // the step
//		stop()                   // the point
//	}()
type End struct {
	Node ast.Node
	// Point is the last that the function itself runs on the way to the node, with the literals that it calls or defers.
	Point ast.Node
	// Step is the same without those literals.
	Step ast.Node
}

// findEnds follows the handle along the paths of the function. It fails if an end has no place in them.
func (s *Site) findEnds() bool {
	var releases, departures []ast.Node
	evidence := s.Verdict.Usage
	for _, instr := range evidence.Releases {
		releases = append(releases, s.NodeOf(instr))
	}
	for _, call := range s.Holders.Releases {
		releases = append(releases, call)
	}
	for _, instr := range evidence.HandOvers {
		// The sends of a select are among the departures.
		if node := s.NodeOf(instr); !syntax.Is[*ast.SelectStmt](node) {
			departures = append(departures, node)
		}
	}
	for _, instr := range evidence.Keeps {
		if node := s.NodeOf(instr); node != nil {
			departures = append(departures, node)
		} else {
			s.KeptAtEnd = true
		}
	}
	departures = append(departures, s.Holders.Departures...)
	if slices.ContainsFunc(slices.Concat(releases, departures), s.isOutOfReach) {
		return false
	}
	s.Releases, s.Departures = endsOf(s, releases), endsOf(s, departures)

	query := paths.Query{Tree: s.Tree, Function: s.Enclosing, Acquire: s.Call, Outcomes: s.outcomes(), Ends: map[ast.Node]paths.End{}}
	for _, e := range slices.Concat(s.Releases, s.Departures) {
		query.Ends[e.Step] = describe(s, e)
	}
	s.Paths = paths.Find(query)
	s.releasedByEarlier = slices.ContainsFunc(s.Releases, s.isEarly) || !s.Keyed && slices.ContainsFunc(s.Departures, s.isEarly)
	isUnreached := func(e End) bool {
		state := s.Paths.Reaching[e.Step]
		return state[paths.Held] == nil && state[paths.Gone] == nil
	}
	s.Releases, s.Departures = slices.DeleteFunc(s.Releases, isUnreached), slices.DeleteFunc(s.Departures, isUnreached)
	return true
}

// isOutOfReach reports whether n is neither an expression nor a simple statement of the function.
func (s *Site) isOutOfReach(n ast.Node) bool {
	switch n.(type) {
	case ast.Expr, *ast.AssignStmt, *ast.ValueSpec, *ast.SendStmt, *ast.GoStmt, *ast.DeferStmt, *ast.ReturnStmt:
		return !syntax.Within(n, s.Body)
	}
	return true
}

// isEarly reports whether an end is set up before the acquire, and can take effect after it.
func (s *Site) isEarly(e End) bool {
	if e.Step.Pos() >= s.Call.Pos() || s.Paths.Reaching[e.Step].IsDead() {
		return false
	}
	if deferred := s.DeferOf(e.Step, s.Enclosing); deferred != nil {
		return slices.Contains(s.EarlierDefers(), deferred)
	}
	return e.Point != e.Node || !syntax.Is[*ast.CallExpr](e.Node)
}

// EarlierDefers returns the statements that may have deferred a call by the time of the acquire.
func (s *Site) EarlierDefers() []*ast.DeferStmt {
	var defers []*ast.DeferStmt
	for _, facts := range s.Paths.Before[s.Stmt] {
		defers = append(defers, s.DefersOf(facts)...)
	}
	return defers
}

// DefersOf returns the defer statements that may have run on some paths.
func (s *Site) DefersOf(facts *paths.Facts) []*ast.DeferStmt {
	var defers []*ast.DeferStmt
	for _, step := range s.Paths.Steps(facts) {
		if stmt, ok := step.(*ast.DeferStmt); ok {
			defers = append(defers, stmt)
		}
	}
	return defers
}

// IsNeededByEarlierDefer reports whether code that would run after any release of a fix uses or releases the handle.
func (s *Site) IsNeededByEarlierDefer() bool {
	// What was there before the acquire is there after the release.
	return s.releasedByEarlier || !s.Keyed && slices.ContainsFunc(s.EarlierDefers(), func(d *ast.DeferStmt) bool { return s.Holders.IsUsedIn(d) })
}

func endsOf(s *Site, nodes []ast.Node) []End {
	var ends []End
	for _, node := range nodes {
		for _, point := range pointsOf(s, node, map[*types.Var]bool{}) {
			if e := (End{node, point, s.StepOf(point)}); !slices.Contains(ends, e) {
				ends = append(ends, e)
			}
		}
	}
	slices.SortStableFunc(ends, func(a, b End) int { return int(a.Point.Pos() - b.Point.Pos()) })
	return ends
}

// pointsOf returns n, or if it is in a literal that runs at some other time, the places that can set that going.
func pointsOf(s *Site, n ast.Node, seen map[*types.Var]bool) []ast.Node {
	point := n
	for literal := s.FunctionOf(n); literal != s.Enclosing; literal = s.FunctionOf(literal) {
		call, names := s.CallOf(literal), s.Assignees(literal.(ast.Expr))
		switch {
		case call != nil && syntax.Is[*ast.GoStmt](s.Parent[call]):
			point = s.Parent[call]
		case call != nil:
		case len(names) == 1 && s.Var(names[0]) != nil && syntax.DeclaredIn(s.Var(names[0]), s.Body):
			return pointsOfUses(s, s.Var(names[0]), seen)
		default:
			point = literal
		}
	}
	return []ast.Node{point}
}

func pointsOfUses(s *Site, v *types.Var, seen map[*types.Var]bool) []ast.Node {
	if seen[v] {
		return nil
	}
	seen[v] = true
	var points []ast.Node
	for id := range syntax.All[*ast.Ident](s.Body) {
		if s.Info.Uses[id] == v && !slices.Contains(syntax.Assigned(s.Parent[id]), ast.Expr(id)) {
			points = append(points, pointsOf(s, id, seen)...)
		}
	}
	return points
}

// StepOf returns n, or if it is in a literal, what the function itself does with the outermost one.
func (s *Site) StepOf(n ast.Node) ast.Node {
	for s.IsInLiteral(n) {
		if n = s.FunctionOf(n); s.CallOf(n) != nil {
			n = s.CallOf(n)
		}
	}
	return n
}

func describe(s *Site, e End) paths.End {
	if e.Step != e.Point {
		return paths.End{Perhaps: !s.IsAlwaysReached(e.Point)}
	}
	// As rows.Next closes the rows when it returns false.
	if call, ok := e.Step.(*ast.CallExpr); ok {
		op := s.Callee(call).Op(rules.Release, s.Pair)
		if op != nil && op.OK != nil && op.OK.Of.Root == rules.Result && op.OK.Of.Index == 0 {
			when, unless := rangesOf(op.OK, s.ResultType(call, 0))
			return paths.End{When: &when, Unless: &unless}
		}
	}
	return paths.End{}
}

// IsAlwaysReached reports whether the literals around n run it unless they panic.
func (s *Site) IsAlwaysReached(n ast.Node) bool {
	for ; s.IsInLiteral(n); n = s.FunctionOf(n) {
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
