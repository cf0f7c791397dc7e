package paths

import (
	"go/ast"
	"go/token"
	"go/types"
	"math/big"

	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// A walker goes through the statements of a function in the order of the text.
type walker struct {
	Query
	*Paths
	// The states that jumps bring to a statement only grow, from one walk to the next.
	breaks, continues, heads map[ast.Node]State
	labels                   map[string]State
	grew                     bool

	volatile map[*types.Var]bool
}

// Find answers a query.
func Find(q Query) *Paths {
	states := func() map[ast.Node]State { return map[ast.Node]State{} }
	w := &walker{
		Query:  q,
		Paths:  &Paths{Before: states(), After: states(), Opening: states(), Closing: states(), Reaching: states(), numbers: map[ast.Node]int{}},
		breaks: states(), continues: states(), heads: states(), labels: map[string]State{},
	}
	for w.grew = true; w.grew; {
		w.grew = false
		w.list(State{Before: {map[place]summary.Range{}, new(big.Int), new(big.Int)}}, syntax.Body(q.Function))
	}
	return w.Paths
}

// bring adds s to the states at the target of a jump.
func bring[K comparable](w *walker, states map[K]State, target K, s State) {
	if joined := states[target].join(s); !joined.equal(states[target]) {
		states[target], w.grew = joined, true
	}
}

func (w *walker) list(s State, block ast.Node) State {
	w.Opening[block] = s
	for _, stmt := range syntax.Statements(block) {
		s = w.statement(s, stmt)
	}
	w.Closing[block] = s
	return s
}

// statement returns the state with which control passes on from stmt, which can be nil.
func (w *walker) statement(s State, stmt ast.Stmt) State {
	if stmt == nil {
		return s
	}
	w.Before[stmt] = s
	switch stmt := stmt.(type) {
	case *ast.BlockStmt:
		s = w.list(s, stmt)
	case *ast.LabeledStmt:
		w.Before[stmt] = s.join(w.labels[stmt.Label.Name])
		s = w.statement(w.Before[stmt], stmt.Stmt)
	case *ast.IfStmt:
		yes, no := w.test(w.statement(s, stmt.Init), stmt.Cond)
		s = w.list(yes, stmt.Body).join(w.statement(no, stmt.Else))
	case *ast.ForStmt:
		again, done := w.statement(s, stmt.Init).join(w.heads[stmt]), State{}
		if stmt.Cond != nil {
			again, done = w.test(again, stmt.Cond)
		}
		bring(w, w.heads, ast.Node(stmt), w.statement(w.list(again, stmt.Body).join(w.continues[stmt]), stmt.Post))
		s = done
	case *ast.RangeStmt:
		s = w.step(w.evaluate(s, stmt.X, true), stmt, true).join(w.heads[stmt])
		bring(w, w.heads, ast.Node(stmt), w.list(w.assign(s, stmt), stmt.Body).join(w.continues[stmt]))
	case *ast.SwitchStmt:
		s = w.choose(w.statement(s, stmt.Init), stmt)
	case *ast.TypeSwitchStmt:
		s = w.chooseType(w.statement(w.statement(s, stmt.Init), stmt.Assign), stmt)
	case *ast.SelectStmt:
		var out State
		for _, clause := range stmt.Body.List {
			out = out.join(w.list(w.statement(w.step(s, stmt, true), clause.(*ast.CommClause).Comm), clause))
		}
		s = out
	case *ast.BranchStmt:
		w.After[stmt] = s
		return w.jump(s, stmt)
	case *ast.ReturnStmt:
		w.After[stmt] = w.evaluate(s, stmt, true)
		return State{}
	default:
		s = w.evaluate(s, stmt, true)
	}
	s = s.join(w.breaks[stmt])
	w.After[stmt] = s
	return s
}

func (w *walker) jump(s State, stmt *ast.BranchStmt) State {
	switch stmt.Tok {
	case token.FALLTHROUGH:
		return s
	case token.GOTO:
		bring(w, w.labels, stmt.Label.Name, s)
	case token.BREAK:
		bring(w, w.breaks, w.Tree.TargetOf(stmt), s)
	case token.CONTINUE:
		bring(w, w.continues, w.Tree.TargetOf(stmt), s)
	}
	return State{}
}

func (w *walker) choose(s State, stmt *ast.SwitchStmt) State {
	if stmt.Tag != nil {
		s = w.evaluate(s, stmt.Tag, true)
	}
	entries := make([]State, len(stmt.Body.List))
	for i, clause := range stmt.Body.List {
		for _, e := range clause.(*ast.CaseClause).List {
			var yes State
			if stmt.Tag == nil {
				yes, s = w.test(s, e)
			} else {
				yes, s = w.split(w.evaluate(s, e, true), &ast.BinaryExpr{X: stmt.Tag, Op: token.EQL, Y: e})
			}
			entries[i] = entries[i].join(yes)
		}
	}
	var out, falling State
	for i, clause := range stmt.Body.List {
		clause := clause.(*ast.CaseClause)
		if clause.List == nil {
			entries[i], s = s, State{}
		}
		end := w.list(entries[i].join(falling), clause)
		if falling = (State{}); fallsThrough(clause) {
			falling = end
		} else {
			out = out.join(end)
		}
	}
	return out.join(s)
}

func fallsThrough(clause *ast.CaseClause) bool {
	if len(clause.Body) == 0 {
		return false
	}
	last, ok := clause.Body[len(clause.Body)-1].(*ast.BranchStmt)
	return ok && last.Tok == token.FALLTHROUGH
}

func (w *walker) chooseType(s State, stmt *ast.TypeSwitchStmt) State {
	out, unmatched := State{}, s
	for _, clause := range stmt.Body.List {
		if out = out.join(w.list(s, clause)); clause.(*ast.CaseClause).List == nil {
			unmatched = State{}
		}
	}
	return out.join(unmatched)
}

// test returns the states in which a condition is true, and false.
func (w *walker) test(s State, cond ast.Expr) (yes, no State) {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			no, yes = w.test(s, e.X)
			return yes, no
		}
	case *ast.BinaryExpr:
		switch e.Op {
		case token.LAND:
			yes, no = w.test(s, e.X)
			both, notSecond := w.test(yes, e.Y)
			return both, no.join(notSecond)
		case token.LOR:
			yes, no = w.test(s, e.X)
			second, neither := w.test(no, e.Y)
			return yes.join(second), neither
		}
	}
	return w.split(w.evaluate(s, cond, true), cond)
}

// split is test for a condition that has been evaluated.
func (w *walker) split(s State, cond ast.Expr) (yes, no State) {
	yes, no = s, s
	for i, f := range s {
		if f == nil {
			continue
		}
		// A constant can be another one in another build.
		if value, derived := w.value(f, cond); derived && value.IsZero() {
			yes[i] = nil
		} else if derived && !value.Has(0) {
			no[i] = nil
		}
	}
	return yes, no
}

// evaluate runs an expression or a simple statement. If it is not sure to run, neither are its steps.
func (w *walker) evaluate(s State, n ast.Node, sure bool) State {
	if e, ok := n.(*ast.BinaryExpr); ok && (e.Op == token.LAND || e.Op == token.LOR) {
		s = w.evaluate(s, e.X, sure)
		return s.join(w.evaluate(s, e.Y, false))
	}
	ast.Inspect(n, func(child ast.Node) bool {
		if child != n && child != nil && !syntax.Is[*ast.FuncLit](n) {
			s = w.evaluate(s, child, sure)
		}
		return child == n
	})
	_, isEnd := w.Ends[n]
	switch {
	case n == w.Acquire:
		return w.acquire(s)
	case isEnd:
		w.Reaching[n] = s
		s = w.end(w.step(s, n, sure), n)
	case w.isStep(n):
		s = w.step(s, n, sure)
	}
	if call, ok := n.(*ast.CallExpr); ok {
		return w.call(s, call)
	}
	return w.assign(s, n)
}

func (w *walker) isStep(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.CallExpr:
		return !w.Tree.IsConversion(n)
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.FuncLit, *ast.AssignStmt, *ast.IncDecStmt, *ast.SendStmt, *ast.DeferStmt, *ast.GoStmt, *ast.ReturnStmt:
		return true
	}
	return false
}

func (w *walker) step(s State, n ast.Node, sure bool) State {
	i := w.number(n)
	return s.each(func(f *Facts) bool {
		if f.may = new(big.Int).SetBit(f.may, i, 1); sure {
			f.must = new(big.Int).SetBit(f.must, i, 1)
		}
		return true
	})
}

// acquire starts on a new handle. Of the past, only the deferred calls bear on it.
func (w *walker) acquire(s State) State {
	var past *Facts
	for standing, f := range s {
		past = past.join(f)
		w.Repeats = w.Repeats || f != nil && Standing(standing) != Before
	}
	if past == nil {
		return s
	}
	defers := new(big.Int)
	for i, step := range w.steps {
		if syntax.Is[*ast.DeferStmt](step) {
			defers.SetBit(defers, i, past.may.Bit(i))
		}
	}
	var out State
	for _, outcome := range w.Outcomes {
		f := &Facts{map[place]summary.Range{}, defers, new(big.Int)}
		for i, r := range outcome.Results {
			f.known[place{call: w.Acquire, result: i}] = r
		}
		for e, r := range outcome.Filled {
			f.known[w.placeOf(e)] = r
		}
		out[outcome.Standing] = out[outcome.Standing].join(f)
	}
	return out
}

func (w *walker) end(s State, n ast.Node) State {
	end := w.Ends[n]
	if end.When == nil {
		if s[Gone] = s[Gone].join(s[Held]); !end.Perhaps {
			s[Held] = nil
		}
		return s
	}
	returning := func(f *Facts, r summary.Range) *Facts {
		return State{f}.each(func(f *Facts) bool {
			f.known[place{call: n.(*ast.CallExpr)}] = r
			return true
		})[0]
	}
	s[Gone] = returning(s[Gone], summary.Any()).join(returning(s[Held], *end.When))
	s[Held] = returning(s[Held], *end.Unless)
	return s
}
