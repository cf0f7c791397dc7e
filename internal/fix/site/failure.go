package site

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/fix/holding"
	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// Fails reports whether the code shows that an exit gives up. Nothing is meant to last there.
func Fails(s *Site, e Exit) bool {
	if e.Unwinds {
		return true
	}
	ret, ok := e.Node.(*ast.ReturnStmt)
	if !ok || len(ret.Results) == 0 {
		return givesUp(s, e.Node, false)
	}
	last := ret.Results[len(ret.Results)-1]
	results := s.Holders.Results()
	if !syntax.IsError(results.At(results.Len() - 1).Type()) {
		value := s.Info.Types[last].Value
		saysYes := value != nil && value.Kind() == constant.Bool && constant.BoolVal(value)
		return !saysYes && givesUp(s, ret, SaysNo(s, ret))
	}
	// A function that ends with "return ctx.Err()" can succeed there.
	call, isCall := last.(*ast.CallExpr)
	isCancelled := isCall && s.Callee(call).Rule().Failure && !IsMainExit(s, e)
	return !s.Info.Types[last].IsNil() && (isCancelled || isErrorValue(s, last) || passesFailureOn(s, ret, last))
}

// givesUp reports whether n is in a branch that is taken on a failure, and tries nothing else with the handle.
func givesUp(s *Site, n ast.Node, loose bool) bool {
	test := FailureTest(s, n, loose)
	if test == nil || isExcused(s, n, test) {
		return false
	}
	for call := range syntax.All[*ast.CallExpr](s.Parent[test]) {
		isInBranch := call.Pos() > test.End() && call.Pos() < n.End() && syntax.Within(n, s.Parent[s.StatementOf(call)])
		if isInBranch && !s.IsLock() && s.Holders.IsGivenTo(call) && !s.IsConversion(call) && !s.Callee(call).C && !holding.IsIdle(s.Package, s.Callee(call)) {
			return false
		}
	}
	return true
}

// isExcused reports whether n is in a further branch on the error of a test. That kind may be no failure:
//
//	if err != nil {
//		if err == io.EOF {
//			return
//		}
func isExcused(s *Site, n ast.Node, test ast.Expr) bool {
	for outer := range s.Outwards(n) {
		choice, ok := outer.(*ast.IfStmt)
		if !ok || choice.Pos() < test.End() {
			continue
		}
		isTested := func(v *types.Var) bool { return syntax.IsError(v.Type()) && s.Mentions(test, v) }
		if slices.ContainsFunc(s.VariablesOf(choice.Cond), isTested) {
			return true
		}
	}
	return false
}

// mayExcuse reports whether e is a call that turns some errors into nil, as IgnoreNotFound(err) does.
func mayExcuse(s *Site, e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return false
	}
	decl := s.Declaration(s.Callee(call).Func)
	if decl == nil {
		return strings.Contains(strings.ToLower(s.Callee(call).Name), "ignore")
	}
	tree := syntax.NewTree(s.Package, decl)
	for ret := range syntax.All[*ast.ReturnStmt](decl) {
		choice, isBranch := tree.Parent[tree.Parent[ret]].(*ast.IfStmt)
		yieldsNil := len(ret.Results) == 1 && s.Info.Types[ret.Results[0]].IsNil()
		if yieldsNil && isBranch && !IsFailure(s, choice.Cond, false, false) {
			return true
		}
	}
	return false
}

// passesFailureOn reports whether the error that a return gives is that of a failure which has just been tested for.
func passesFailureOn(s *Site, ret *ast.ReturnStmt, result ast.Expr) bool {
	test := FailureTest(s, ret, false)
	if test == nil {
		return false
	}
	for _, v := range s.VariablesOf(test) {
		if syntax.IsError(v.Type()) && s.Mentions(result, v) {
			return !isReplaced(s, v, test, ret) && !mayExcuse(s, result)
		}
	}
	// A C library's status is turned into an error by a call.
	for e := range syntax.All[ast.Expr](test) {
		if t := s.Info.TypeOf(e); t != nil && cgo.IsType(t) {
			return true
		}
	}
	return false
}

// isReplaced reports whether an error variable gets a value that may be nil between a test and a return.
func isReplaced(s *Site, v *types.Var, test ast.Expr, ret *ast.ReturnStmt) bool {
	for assign := range syntax.All[*ast.AssignStmt](s.Parent[test]) {
		i := slices.IndexFunc(assign.Lhs, func(e ast.Expr) bool { return s.Var(e) == v })
		if i < 0 || assign.Pos() < test.End() || assign.Pos() > ret.Pos() {
			continue
		}
		if value := assign.Rhs[min(i, len(assign.Rhs)-1)]; !isErrorValue(s, value) && !s.Mentions(value, v) {
			return true
		}
	}
	return false
}

// SaysNo reports whether a statement returns false or nil as a last result that is no error.
func SaysNo(s *Site, stmt ast.Stmt) bool {
	ret, ok := stmt.(*ast.ReturnStmt)
	if !ok || len(ret.Results) == 0 {
		return false
	}
	last, results := s.Info.Types[ret.Results[len(ret.Results)-1]], s.Holders.Results()
	if last.IsNil() {
		return !syntax.IsError(results.At(results.Len() - 1).Type())
	}
	return last.Value != nil && last.Value.Kind() == constant.Bool && !constant.BoolVal(last.Value)
}

// isErrorValue reports whether e is an error that is not nil, and tells of a failure.
func isErrorValue(s *Site, e ast.Expr) bool {
	if !types.IsInterface(s.ResultType(e, 0)) && !isTuple(s, e) {
		return true
	}
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		return slices.Contains([]string{"errors.New", "fmt.Errorf"}, s.Callee(call).Full) || neverYieldsNil(s, s.Callee(call).Func)
	}
	v := s.Root(e)
	isSentinel := v != nil && v.Kind() == types.PackageVar && types.Identical(v.Type(), s.Info.TypeOf(e))
	return isSentinel && !slices.Contains(signals, v.Pkg().Name()+"."+v.Name())
}

// signals are the errors that tell of a regular end.
var signals = []string{"io.EOF", "fs.SkipAll", "fs.SkipDir", "filepath.SkipAll", "filepath.SkipDir"}

func neverYieldsNil(s *Site, fn *types.Func) bool {
	if fn == nil || s.Summary(fn) == nil || len(s.Summary(fn).Exits) == 0 {
		return false
	}
	return !slices.ContainsFunc(s.Summary(fn).Exits, func(e summary.Exit) bool {
		return e.Way == summary.Returns && e.Guard.Of(summary.Result, fn.Signature().Results().Len()-1).Has(0)
	})
}

func isTuple(s *Site, e ast.Expr) bool {
	_, ok := s.Info.TypeOf(e).(*types.Tuple)
	return ok
}

// FailureTest returns the condition of the innermost branch after the acquire which n
// is in and which is taken on a failure, or nil. If loose, a false, a zero or a nil counts as one.
func FailureTest(s *Site, n ast.Node, loose bool) ast.Expr {
	for inner := range s.Outwards(n) {
		switch outer := s.Parent[inner].(type) {
		case *ast.IfStmt:
			isBranch := inner == outer.Body || inner == outer.Else
			if isBranch && outer.Cond.End() > s.Call.Pos() && !syntax.Within(s.Call, inner) && IsFailure(s, outer.Cond, inner == outer.Body, loose) {
				return outer.Cond
			}
		case *ast.CaseClause:
			choice, isSwitch := s.Parent[s.Parent[outer]].(*ast.SwitchStmt)
			if isSwitch && choice.Tag == nil && len(outer.List) == 1 && outer.Pos() > s.Call.Pos() && IsFailure(s, outer.List[0], true, loose) {
				return outer.List[0]
			}
		}
	}
	return nil
}

// IsFailure reports whether something has failed if cond has a value.
func IsFailure(s *Site, cond ast.Expr, value, loose bool) bool {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		return e.Op == token.NOT && IsFailure(s, e.X, !value, loose)
	case *ast.BinaryExpr:
		if e.Op != token.LAND && e.Op != token.LOR {
			op := e.Op
			if !value {
				op = paths.Negated[op]
			}
			return isFailedStatus(s, e.X, op, e.Y, loose)
		}
		x, y := IsFailure(s, e.X, value, loose), IsFailure(s, e.Y, value, loose)
		if bothHold := (e.Op == token.LAND) == value; bothHold {
			return x || y
		}
		return x && y
	}
	return loose && !value
}

func isFailedStatus(s *Site, x ast.Expr, op token.Token, y ast.Expr, loose bool) bool {
	t, other := s.Info.TypeOf(x), s.Info.Types[y]
	switch {
	case other.IsNil() && (syntax.IsError(t) || isRecovered(s, x)):
		return op == token.NEQ
	case other.IsNil():
		return loose && op == token.EQL
	case other.Value == nil || other.Value.Kind() != constant.Int:
		return false
	}
	// What the caller passes in is a mode, as in "if async != 0", and no status.
	root := s.Root(x)
	isMode := root != nil && !syntax.DeclaredIn(root, s.Body) && root.Kind() != types.ResultVar
	isC, sign := !isMode && (cgo.IsType(t) || cgo.IsType(other.Type)), constant.Sign(other.Value)
	switch op {
	case token.NEQ:
		return (isC || loose) && sign >= 0
	case token.LSS:
		return (isC || loose) && sign == 0
	case token.EQL:
		return (isC || loose) && sign < 0 || loose && sign == 0
	}
	return false
}

// isRecovered reports whether x is of the type that recover returns.
func isRecovered(s *Site, x ast.Expr) bool {
	empty, ok := s.Info.TypeOf(x).Underlying().(*types.Interface)
	return ok && empty.Empty() && s.DeferOf(x, s.Enclosing) != nil
}
