package doubt

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/fix/holding"
	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
)

// GivenTo returns the doubt that a loan raises.
func GivenTo(loan holding.Loan) string { return "it is given to " + loan.To + ", which may keep it" }

// ofLoans asks whether code that was given the handle may still have it at an exit.
func ofLoans(s *site.Site, exits []site.Exit) string {
	if s.Operand != nil && !s.Keyed && !s.Holders.IsPrivate(s.Operand) {
		return "it is stored in " + s.Name + ", which other code may read"
	}
	main := mainReleases(s)
	for _, loan := range s.Holders.Loans {
		step := s.StepOf(loan.Node)
		if step.End() < s.Call.Pos() {
			// What is keyed was there to be given before the acquire, and the rest is given by reference.
			if !s.Keyed {
				return GivenTo(loan)
			}
			continue
		}
		for _, e := range exits {
			if hasRun(s, step, e) && !isOwnFailure(s, loan, e) && !isOver(s, loan, e, main) {
				return GivenTo(loan)
			}
		}
	}
	return ""
}

// hasRun reports whether a step may have run by the time of an exit.
func hasRun(s *site.Site, step ast.Node, e site.Exit) bool {
	if e.Unwinds && (e.State[paths.Held] == nil || syntax.Within(step, s.StatementOf(s.StepOf(e.Node))) && step.Pos() < e.Node.End()) {
		return true
	}
	return slices.Contains(s.Paths.Steps(e.State[paths.Held]), step)
}

// isOwnFailure reports whether an exit is taken because the call that was lent the handle has failed.
// Such a call has not kept it, if the function goes on to own it after a success:
//
//	if C.bind(p) != 0 {
//		return errBind
//	}
func isOwnFailure(s *site.Site, loan holding.Loan, e site.Exit) bool {
	call, ok := loan.Node.(*ast.CallExpr)
	if !ok || loan.Seen || s.IsInLiteral(call) || s.LoopAround(call) != s.LoopAround(s.Call) || !site.Fails(s, e) {
		return false
	}
	if !slices.ContainsFunc(slices.Concat(mainReleases(s), s.Departures), func(later site.End) bool { return later.Step.Pos() > call.End() }) {
		return false
	}
	if checker, isCall := e.Node.(*ast.CallExpr); isCall {
		// It panics itself, or its status goes to a function such as must.
		isStatus := func(arg ast.Expr) bool {
			t := s.ResultType(arg, 0)
			return (syntax.IsError(t) || syntax.IsBasic(t, types.IsInteger)) && tellsOf(s, arg, call)
		}
		return checker == call || s.Callee(checker).Func != nil && slices.ContainsFunc(checker.Args, isStatus)
	}
	test := site.FailureTest(s, e.Node, true)
	return test != nil && tellsOf(s, test, call)
}

// tellsOf reports whether e has a call in it, or names a variable that it has filled in or that still has its last result.
func tellsOf(s *site.Site, e ast.Expr, call *ast.CallExpr) bool {
	if syntax.Within(call, e) {
		return true
	}
	if slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return syntax.AddressOf(s.Bare(arg)) != nil && s.Mentions(e, s.Root(arg)) }) {
		return call.End() <= e.Pos()
	}
	var status *types.Var
	for n := range ast.Preorder(s.Body) {
		assigned := syntax.Assigned(n)
		switch {
		case len(assigned) == 0 || n.End() > e.Pos():
		case syntax.Within(call, n):
			status = s.Var(assigned[len(assigned)-1])
		case slices.ContainsFunc(assigned, func(left ast.Expr) bool { return s.Var(left) == status }):
			status = nil
		}
	}
	return s.Mentions(e, status)
}

// isOver reports whether the function itself shows that a loan has ended at an exit: on its way to a
// release it runs nothing that could end the loan, unless the exit has run that too. Here it does not:
//
//	C.watch(p)
//	if err != nil {
//		return err
//	}
//	C.unwatch()
//	C.free(p)
func isOver(s *site.Site, loan holding.Loan, e site.Exit, main []site.End) bool {
	call, ok := loan.Node.(*ast.CallExpr)
	// An exit that reports no failure may be taken just when the call has kept the handle, as in "if async { return }".
	if !ok || !site.Fails(s, e) {
		return false
	}
	lent := s.StepOf(call)
	return slices.ContainsFunc(main, func(r site.End) bool {
		steps := s.Paths.Steps(s.Paths.Reaching[r.Step][paths.Held])
		if !slices.Contains(steps, lent) {
			return false
		}
		if s.DeferOf(r.Step, s.Enclosing) != nil {
			steps = slices.Concat(steps, stepsAfter(s, r))
		}
		if call, ok := r.Node.(*ast.CallExpr); !ok || r.Node != r.Step || s.Source(call) != s.Release.Text && OfCall(s, call) != "" {
			return false // a literal or helper may end the loan first
		}
		return !slices.ContainsFunc(steps, func(step ast.Node) bool {
			isLater := step.End() > lent.End() || s.LoopAround(step) != s.LoopAround(s.Call)
			return isLater && step != r.Step && mayEndLoan(s, step) && !isAwaited(s, step) && !hasSucceeded(s, step, e)
		})
	})
}

// stepsAfter returns all that can run between a deferred release and the end of the function.
func stepsAfter(s *site.Site, r site.End) []ast.Node {
	steps := s.Paths.Steps(s.Paths.Closing[s.Body][paths.Gone])
	for ret := range syntax.All[*ast.ReturnStmt](s.Body) {
		if ret.Pos() > r.Step.Pos() {
			steps = append(steps, s.Paths.Steps(s.Paths.After[ret][paths.Gone])...)
		}
	}
	return steps
}

// mayEndLoan reports whether other code can notice a step.
func mayEndLoan(s *site.Site, step ast.Node) bool {
	switch step := step.(type) {
	case *ast.CallExpr:
		return !holding.IsIdle(s.Package, s.Callee(step))
	case *ast.AssignStmt, *ast.IncDecStmt:
		return slices.ContainsFunc(syntax.Assigned(step), func(e ast.Expr) bool { return s.Holders.CanRefer(e) && !s.Holders.IsPrivate(e) })
	case *ast.FuncLit, *ast.DeferStmt, *ast.ReturnStmt:
		return false
	}
	return true
}

// awaiting lists the pairs whose release waits for the device to be done with the handle.
var awaiting = []string{"cuda.host", "cuda.memory", "hip.host", "hip.memory"}

// rebinds matches the calls of those APIs that change what a handle or a graph refers to.
var rebinds = regexp.MustCompile(`Attach|Bind|Capture|Destroy|Graph|[rR]egister|Set[A-Z]|Unbind`)

// isAwaited reports whether a step is work for the device, or checks the status of some. The release makes up for its absence.
func isAwaited(s *site.Site, step ast.Node) bool {
	if !slices.Contains(awaiting, s.Pair.Name) || strings.HasSuffix(s.Verdict.Origin, "Async") {
		return false
	}
	for call := range syntax.All[*ast.CallExpr](step) {
		name := s.Callee(call).Full
		if rebinds.MatchString(name) {
			return false
		}
		if strings.HasPrefix(name, "C.cu") || strings.HasPrefix(name, "C.hip") || s.Holders.IsGivenTo(call) {
			return syntax.Is[*ast.CallExpr](step)
		}
	}
	return false
}

// hasSucceeded reports whether a step has done its work on every path to an exit. A wait that has timed out has not.
func hasSucceeded(s *site.Site, step ast.Node, e site.Exit) bool {
	call, isCall := step.(*ast.CallExpr)
	if isCall && s.Var(call.Fun) != nil && s.Var(call.Fun).Kind() == types.ParamVar && call == e.Node {
		return true // the caller's function knows nothing of the loan
	}
	if s.DeferOf(step, s.Enclosing) != nil || syntax.Within(e.Node, step) || !s.Paths.HasRun(e.State[paths.Held], step) {
		return false
	}
	if loop := s.LoopAround(step); loop != s.LoopAround(s.Call) && syntax.Within(e.Node, loop) {
		return false // it was to run again
	}
	return !isCall || isChecked(s, call, e)
}

// isChecked reports whether an exit cannot be taken for what a call has said. All that looks at that has been left behind.
func isChecked(s *site.Site, call *ast.CallExpr, e site.Exit) bool {
	if syntax.Is[*ast.ExprStmt](s.Parent[call]) && !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return syntax.AddressOf(s.Bare(arg)) != nil }) {
		return true
	}
	for n := range ast.Preorder(s.Body) {
		var tested ast.Expr
		switch n := n.(type) {
		case *ast.IfStmt:
			tested = n.Cond
		case *ast.ExprStmt: // as in must(C.wait())
			tested = n.X
		}
		if tested != nil && tested != call && n.End() <= e.Node.Pos() && tellsOf(s, tested, call) && leaves(s, n) {
			return !isTestedAgain(s, call, n, e)
		}
	}
	return false
}

// leaves reports whether a check of a status passes control on only after a success.
func leaves(s *site.Site, check ast.Node) bool {
	choice, ok := check.(*ast.IfStmt)
	return !ok || site.IsFailure(s, choice.Cond, true, true) && s.Paths.Closing[choice.Body].IsDead()
}

func isTestedAgain(s *site.Site, call *ast.CallExpr, check ast.Node, e site.Exit) bool {
	for id := range syntax.All[*ast.Ident](s.Body) {
		if id.Pos() >= check.End() && id.End() <= e.Node.End() && !slices.Contains(syntax.Assigned(s.Parent[id]), ast.Expr(id)) && tellsOf(s, id, call) {
			return true
		}
	}
	return false
}
