package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/pairlint/pairlint/internal/cgo"
	"github.com/pairlint/pairlint/rules"
)

// An anchor is the first place where the acquire is known to have succeeded.
type anchor struct {
	scope     ast.Node   // the block or clause that it is in
	previous  ast.Stmt   // nil at the start of scope, or in front of a hoisted acquire's statement
	rest      []ast.Stmt // of scope
	condition string     // if not empty, the acquire succeeded only if this holds here
}

// put inserts statements at the anchor.
func (s *site) put(text string) Edit {
	if s.condition != "" {
		text = block("if "+s.condition, text)
	}
	return s.putAlways(text)
}

func (s *site) putAlways(text string) Edit {
	switch {
	case s.hoisted != nil && text == "":
		return s.before(s.stmt, s.name+" := "+s.source(s.hoisted))
	case s.hoisted != nil:
		return s.before(s.stmt, s.name+" := "+s.source(s.hoisted)+"\n"+text)
	case s.previous != nil:
		return s.after(s.previous, text)
	}
	return s.inside(s.scope.Pos(), text)
}

func (s *site) inScope(n ast.Node) bool {
	return len(s.rest) > 0 && s.rest[0].Pos() <= n.Pos() && n.End() <= s.rest[len(s.rest)-1].End()
}

func (s *site) anchorAfter(stmt ast.Stmt) {
	rest, _ := s.following(stmt)
	s.anchor = anchor{scope: s.parent[stmt], previous: stmt, rest: rest}
}

func (s *site) findAnchor() bool {
	if s.hoisted != nil {
		rest, _ := s.following(s.stmt)
		s.anchor = anchor{scope: s.parent[s.stmt], rest: append([]ast.Stmt{s.stmt}, rest...)}
		return s.assumeSuccess()
	}
	rest, _ := s.following(s.stmt)
	for i, stmt := range slices.Concat([]ast.Stmt{s.stmt}, rest) {
		if s.isAssertion(stmt) {
			s.anchorAfter(stmt)
			return true
		}
		choice, isIf := stmt.(*ast.IfStmt)
		if isIf && (i == 0 || choice.Init == nil) && s.anchorAt(choice) {
			return true
		}
		// Pass over a test for one kind of failure.
		if i > 0 && (!isIf || choice.Init != nil || choice.Else != nil || !s.mentions(choice.Cond, s.root(s.status())) || !s.diverts(choice.Body.List)) {
			break
		}
	}
	s.anchorAfter(s.stmt)
	simple := is[*ast.AssignStmt](s.stmt) || is[*ast.ExprStmt](s.stmt) || is[*ast.DeclStmt](s.stmt)
	return simple && s.isUnconditional() && s.assumeSuccess()
}

// isUnconditional reports whether the acquire runs whenever its statement does.
func (s *site) isUnconditional() bool {
	for n := range s.outwards(s.call) {
		if e, ok := s.parent[n].(*ast.BinaryExpr); ok && n == e.Y && (e.Op == token.LAND || e.Op == token.LOR) {
			return false
		}
		if choice, ok := s.parent[n].(*ast.IfStmt); ok && n == choice.Else {
			return false
		}
		if n == s.stmt {
			break
		}
	}
	return true
}

func (s *site) anchorAt(choice *ast.IfStmt) bool {
	otherwise, _ := choice.Else.(*ast.BlockStmt)
	switch {
	case !s.isUnconditional():
		return false
	case s.tests(choice.Cond, false) && s.diverts(choice.Body.List) && choice.Else == nil:
		s.anchorAfter(choice)
	case s.tests(choice.Cond, false) && otherwise != nil:
		s.anchor = anchor{scope: otherwise, rest: otherwise.List}
	case s.tests(choice.Cond, true):
		s.anchor = anchor{scope: choice.Body, rest: choice.Body.List}
	default:
		return false
	}
	return true
}

// status returns the expression that tells whether the acquire succeeded, or nil.
func (s *site) status() ast.Expr {
	if !s.verdict.Evidence.Conditional {
		return nil
	}
	if op := s.verdict.Op; op != nil && op.OK.Of.Root == rules.Arg {
		if address, ok := s.bare(s.call.Args[op.OK.Of.Index]).(*ast.UnaryExpr); ok {
			return address.X
		}
		return nil
	} else if op != nil && op.OK.Of.Index < len(s.results) {
		return s.results[op.OK.Of.Index]
	}
	if len(s.results) > 0 {
		return s.results[len(s.results)-1]
	}
	// As in check(C.cudaMalloc(&p, n)), a function can turn a status into an error.
	value := s.converted(s.call)
	if outer, ok := s.parent[value].(*ast.CallExpr); ok && isError(s.Info.TypeOf(outer)) {
		if value = outer; len(s.assignees(value)) == 1 {
			return s.assignees(value)[0]
		}
	}
	return value
}

func (s *site) isStatus(e ast.Expr) bool {
	status := s.status()
	return status != nil && s.source(s.bare(e)) == s.source(s.bare(status))
}

// tests reports whether cond is true only if the acquire succeeded, or, for
// success == false, whether it is true whenever the acquire failed.
func (s *site) tests(cond ast.Expr, success bool) bool {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		return e.Op == token.NOT && s.tests(e.X, !success)
	case *ast.BinaryExpr:
		if e.Op == token.LAND && success || e.Op == token.LOR && !success {
			return s.tests(e.X, success) || s.tests(e.Y, success)
		}
		return s.compares(e.X, e.Op, e.Y, success)
	}
	return success && s.isStatus(cond)
}

func (s *site) compares(x ast.Expr, op token.Token, y ast.Expr, success bool) bool {
	if !success {
		op = map[token.Token]token.Token{token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.LEQ: token.GTR}[op]
	}
	other := s.Info.Types[y]
	switch {
	case other.IsNil() && s.operand != nil && !s.keyed && s.source(x) == s.name:
		return op == token.NEQ
	case !s.isStatus(x):
		return false
	case other.IsNil():
		return op == token.EQL && isError(s.Info.TypeOf(x))
	case other.Value == nil:
		return false
	}
	return op == token.EQL || op == token.GEQ || op == token.GTR || op == token.NEQ && other.Value.String() == "-1"
}

var asserts = regexp.MustCompile(`^(?i:must|check|fatal|panic)`)

// isAssertion reports whether stmt is a call such as must(status), which does not return on a failure.
func (s *site) isAssertion(stmt ast.Stmt) bool {
	expr, ok := stmt.(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, ok := expr.X.(*ast.CallExpr)
	if !ok || !slices.ContainsFunc(call.Args, s.isStatus) {
		return false
	}
	fn, ok := s.callee(call).(*types.Func)
	return ok && fn.Signature().Results().Len() == 0 &&
		(asserts.MatchString(fn.Name()) || fn.Pkg().Name() == "require" && slices.Contains([]string{"NoError", "NoErrorf", "Nil", "True"}, fn.Name()))
}

// assumeSuccess sets the condition of an anchor that no check comes before.
func (s *site) assumeSuccess() bool {
	status, conditional := s.status(), s.verdict.Evidence.Conditional
	named := status != nil && !isBlank(status) && s.isPlain(status)
	callee, isC := s.calleeName(s.call)
	switch {
	case named && isError(s.Info.TypeOf(status)):
		s.condition = s.source(status) + " == nil"
	case named && isBasic(s.Info.TypeOf(status), types.IsBoolean):
		s.condition = s.source(status)
	case s.keyed || s.typ == nil || !isNilable(s.typ):
		return !conditional
	case conditional && s.operand != nil && len(s.results) == 0 && !declaredIn(s.variable, s.parent[s.stmt]):
		return false // a failure may leave an older value in the variable
	case conditional || isC && !cgo.NeverNil(callee) || s.isTestedForNil():
		s.condition = s.name + " != nil"
	}
	return true
}

func (s *site) isTestedForNil() bool {
	for e := range all[*ast.BinaryExpr](s.body) {
		if s.Info.Types[e.Y].IsNil() && s.source(e.X) == s.name && e.Pos() > s.call.Pos() {
			return true
		}
	}
	return false
}
