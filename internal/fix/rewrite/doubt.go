package rewrite

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/fix/holding"
	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// doubtOf says why a path that loses the handle may not bear a release, or returns "" if the leak is certain.
// The reasons complete "unsafe, since".
func doubtOf(s *site) string {
	exits := slices.Concat(s.exits, unwindings(s))
	for _, reason := range []func(*site, []exit) string{doubtOfAcquire, doubtOfLoans, doubtOfIntent, doubtOfLock, doubtOfChildren} {
		if doubt := cmp.Or(s.doubted, reason(s, exits)); doubt != "" {
			return doubt
		}
	}
	return ""
}

// unwindings returns the calls and other operations whose panic the finding is about.
func unwindings(s *site) []exit {
	var exits []exit
	for _, instr := range s.verdict.Evidence.Unwinds {
		e := exit{node: s.nodeOf(instr), unwinds: true}
		if e.node == nil || !syntax.Within(e.node, s.body) {
			e.node = s.body
		} else if stmt := s.StatementOf(s.stepOf(e.node)); s.DeferOf(e.node, s.function) == nil {
			e.state = s.paths.Before[stmt]
		}
		exits = append(exits, e)
	}
	return exits
}

func doubtOfAcquire(s *site, _ []exit) string {
	switch {
	case s.pair.Owed == rules.OnSuccess:
		return "the release completes an output, and its error is dropped"
	case s.pair.Owed != rules.Always:
		return s.pair.Name + " is often meant to last, or is ended by other code"
	case s.verdict.Evidence.Unsure && len(mainReleases(s)) == 0:
		return "the acquire may yield a handle that others own"
	case s.verdict.Op == nil && s.yield().OnInputs() && len(mainReleases(s)) == 0:
		return "the arguments decide whether anything is acquired"
	}
	return ""
}

// doubtOfChildren holds a release back until what was acquired from the handle has its own.
// A connection's Close can wait for its transaction for ever.
func doubtOfChildren(s *site, _ []exit) string {
	for call := range syntax.All[*ast.CallExpr](s.body) {
		if call != s.call && call.End() > s.call.End() && slices.Contains(s.Leaking, call.Lparen) && !s.isLock() && s.holders.IsGivenTo(call) {
			return "what " + s.nameOf(call) + " makes of it leaks too, and may have to end first"
		}
	}
	return ""
}

// passive lists the pairs whose handles do nothing by being held. Nobody can miss one that nothing refers to.
var passive = strings.Fields(`arrow.datum arrow.reference context.cancel cuda.event cuda.host cuda.memory hip.event hip.host hip.memory
	http.body http.file libc.addrinfo libc.directory libc.ifaddrs libc.memory libc.regex libc.stream os.file os.fsfile os.root
	runtime.handle runtime.pull sql.named sql.rows sql.stmt stream.archive stream.object`)

// active lists the acquires of those pairs that other code can notice all the same.
var active = []string{"os.Pipe", "os.NewFile", "os/signal.NotifyContext"}

func (s *site) isPassive() bool {
	// A wrapper may have locked the file that it returns.
	return s.verdict.Op != nil && !s.keyed && slices.Contains(passive, s.pair.Name) && !slices.Contains(active, s.verdict.Origin)
}

// doubtOfIntent asks whether an exit that reports no failure is meant to leave the handle as it is:
// a listener that holds a port, a lock that is held for the caller, a transaction that lacks its Commit.
func doubtOfIntent(s *site, exits []exit) string {
	commits := slices.ContainsFunc(s.pair.Releases, func(name string) bool { return s.pair.EffectOf(name) != 0 && s.pair.EffectOf(name) != rules.Detaches })
	for _, r := range mainReleases(s) {
		call, ok := r.node.(*ast.CallExpr)
		commits = commits || ok && s.Callee(call).Op(rules.Release, s.pair) != nil && s.harmOfCall(call) != ""
	}
	for _, e := range exits {
		branch, isBranch := e.node.(*ast.BranchStmt)
		switch {
		case fails(s, e), s.isPassive():
		case commits:
			return "a path that does not fail may lack its commit, which this release would hide"
		case len(mainReleases(s)) == 0 && !isReturned(s), isMainExit(s, e):
			return "the function does not release it when it succeeds, so it may be meant to last"
		case e.state[paths.Gone] != nil:
			return "the function chooses when to release it, so it may be meant to last"
		case s.keyed && isBranch && branch.Tok != token.CONTINUE:
			return "the code after the " + branch.Tok.String() + " may count on it"
		}
	}
	return ""
}

// isMainExit reports whether an exit is where the function goes if no branch takes it elsewhere.
func isMainExit(s *site, e exit) bool {
	return e.node == s.scope || e.node == s.body || s.Parent[e.node] == s.scope || s.Parent[e.node] == s.body
}

// isReturned reports whether the function is a constructor of the handle, which a return without it does not mean to keep.
func isReturned(s *site) bool {
	return !s.keyed && slices.ContainsFunc(s.departures, func(d end) bool { return syntax.Is[*ast.ReturnStmt](d.node) })
}

// mainReleases returns those that run when nothing has failed. They show
// that the function owns the handle; one after a failure only cleans up.
func mainReleases(s *site) []end {
	var ends []paths.State
	for stmt := range syntax.All[ast.Stmt](s.body) {
		leaves := syntax.Is[*ast.ReturnStmt](stmt) || syntax.Is[*ast.BranchStmt](stmt)
		if leaves && !s.isInLiteral(stmt) && !fails(s, exit{node: stmt}) && !saysNo(s, stmt) {
			ends = append(ends, s.paths.After[stmt])
		}
	}
	ends = append(ends, s.paths.Closing[s.scope], s.paths.Closing[s.body])
	return slices.DeleteFunc(slices.Clone(s.releases), func(r end) bool {
		isFollowed := slices.ContainsFunc(ends, func(state paths.State) bool { return slices.Contains(s.paths.Steps(state[paths.Gone]), r.step) })
		return !isFollowed || !s.isAlwaysReached(r.point) || failureTest(s, r.point, true) != nil
	})
}

func givenTo(loan holding.Loan) string { return "it is given to " + loan.To + ", which may keep it" }

func doubtOfLoans(s *site, exits []exit) string {
	if s.operand != nil && !s.keyed && !s.holders.IsPrivate(s.operand) {
		return "it is stored in " + s.name + ", which other code may read"
	}
	main := mainReleases(s)
	for _, loan := range s.holders.Loans {
		step := s.stepOf(loan.Node)
		if step.End() < s.call.Pos() {
			// What is keyed was there to be given before the acquire, and the rest is given by reference.
			if !s.keyed {
				return givenTo(loan)
			}
			continue
		}
		for _, e := range exits {
			if hasRun(s, step, e) && !isOwnFailure(s, loan, e) && !isOver(s, loan, e, main) {
				return givenTo(loan)
			}
		}
	}
	return ""
}

// hasRun reports whether a step may have run by the time of an exit.
func hasRun(s *site, step ast.Node, e exit) bool {
	if e.unwinds && (e.state[paths.Held] == nil || syntax.Within(step, s.StatementOf(s.stepOf(e.node))) && step.Pos() < e.node.End()) {
		return true
	}
	return slices.Contains(s.paths.Steps(e.state[paths.Held]), step)
}

// isOwnFailure reports whether an exit is taken because the call that was lent the handle has failed.
// Such a call has not kept it, if the function goes on to own it after a success:
//
//	if C.bind(p) != 0 {
//		return errBind
//	}
func isOwnFailure(s *site, loan holding.Loan, e exit) bool {
	call, ok := loan.Node.(*ast.CallExpr)
	if !ok || loan.Seen || s.isInLiteral(call) || s.LoopAround(call) != s.LoopAround(s.call) || !fails(s, e) {
		return false
	}
	if !slices.ContainsFunc(slices.Concat(mainReleases(s), s.departures), func(later end) bool { return later.step.Pos() > call.End() }) {
		return false
	}
	if checker, isCall := e.node.(*ast.CallExpr); isCall {
		// It panics itself, or its status goes to a function such as must.
		isStatus := func(arg ast.Expr) bool {
			t := s.ResultType(arg, 0)
			return (syntax.IsError(t) || syntax.IsBasic(t, types.IsInteger)) && tellsOf(s, arg, call)
		}
		return checker == call || s.Callee(checker).Func != nil && slices.ContainsFunc(checker.Args, isStatus)
	}
	test := failureTest(s, e.node, true)
	return test != nil && tellsOf(s, test, call)
}

// tellsOf reports whether e has a call in it, or names a variable that has had no other value since that call's last result.
func tellsOf(s *site, e ast.Expr, call *ast.CallExpr) bool {
	if syntax.Within(call, e) {
		return true
	}
	var status *types.Var
	for n := range ast.Preorder(s.body) {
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
//	if quick {
//		return
//	}
//	C.unwatch()
//	C.free(p)
func isOver(s *site, loan holding.Loan, e exit, main []end) bool {
	call, ok := loan.Node.(*ast.CallExpr)
	if !ok || !fails(s, e) && decidesExit(s, call, e) {
		return false
	}
	lent := s.stepOf(call)
	return slices.ContainsFunc(main, func(r end) bool {
		steps := s.paths.Steps(s.paths.Reaching[r.step][paths.Held])
		if !slices.Contains(steps, lent) {
			return false
		}
		if s.DeferOf(r.step, s.function) != nil {
			steps = slices.Concat(steps, stepsAfter(s, r))
		}
		if r.point != r.step || r.node != r.point || s.harmOfCallOrEmpty(r.node) != "" {
			return false // the literal or helper may end the loan first
		}
		return !slices.ContainsFunc(steps, func(step ast.Node) bool {
			isLater := step.End() > lent.End() || s.LoopAround(step) != s.LoopAround(s.call)
			return isLater && step != r.step && mayEndLoan(s, step) && !hasSurelyRun(s, step, e)
		})
	})
}

func (s *site) harmOfCallOrEmpty(n ast.Node) string {
	if call, ok := n.(*ast.CallExpr); ok && s.Source(call) != s.release.text {
		return s.harmOfCall(call)
	}
	return ""
}

// decidesExit reports whether an exit is in a branch on the result of a call. It may be taken just when that has kept the handle.
func decidesExit(s *site, call *ast.CallExpr, e exit) bool {
	return !syntax.Is[*ast.ExprStmt](s.Parent[call]) && !syntax.Within(call, e.node) || syntax.Is[*ast.BlockStmt](e.node)
}

// stepsAfter returns all that can run between a deferred release and the end of the function.
func stepsAfter(s *site, r end) []ast.Node {
	steps := s.paths.Steps(s.paths.Closing[s.body][paths.Gone])
	for ret := range syntax.All[*ast.ReturnStmt](s.body) {
		if ret.Pos() > r.step.Pos() {
			steps = append(steps, s.paths.Steps(s.paths.After[ret][paths.Gone])...)
		}
	}
	return steps
}

// mayEndLoan reports whether other code can notice a step.
func mayEndLoan(s *site, step ast.Node) bool {
	switch step := step.(type) {
	case *ast.CallExpr:
		return !holding.IsIdle(s.Package, s.Callee(step))
	case *ast.AssignStmt, *ast.IncDecStmt:
		return slices.ContainsFunc(syntax.Assigned(step), func(e ast.Expr) bool { return s.holders.CanRefer(e) && !s.holders.IsPrivate(e) })
	case *ast.FuncLit, *ast.DeferStmt, *ast.ReturnStmt:
		return false
	}
	return true
}

func hasSurelyRun(s *site, step ast.Node, e exit) bool {
	if s.DeferOf(step, s.function) != nil {
		return false
	}
	return s.paths.HasRun(e.state[paths.Held], step) || e.unwinds && e.node != s.body && syntax.Within(step, e.node)
}

// doubtOfLock asks whether other code unlocks what this function has locked.
func doubtOfLock(s *site, exits []exit) string {
	lock := lockOf(s)
	if lock == nil {
		return ""
	}
	elsewhere := holding.IsUnlockedElsewhere(s.Package, s.pair, lock)
	isPublic := lock.IsField() && (lock.Exported() || lock.Embedded()) || lock.Kind() == types.PackageVar && lock.Exported()
	for _, e := range exits {
		callsOut := e.unwinds && !syntax.Is[*ast.ExprStmt](e.node) || slices.ContainsFunc(s.paths.Steps(e.state[paths.Held]), func(step ast.Node) bool {
			return !syntax.Is[*ast.AssignStmt](step) && mayEndLoan(s, step)
		})
		switch {
		case elsewhere && (callsOut || !fails(s, e)):
			return "other code in the package unlocks " + lock.Name() + " without locking it"
		case isPublic && !fails(s, e) && isAskedFor(s, e):
			return "the caller chooses to return with " + lock.Name() + " held, and can unlock it"
		}
	}
	return ""
}

// lockOf returns the field or variable of a lock, or nil.
func lockOf(s *site) *types.Var {
	if !s.isLock() {
		return nil
	}
	calls := []ast.Node{s.call}
	for _, r := range s.releases {
		calls = append(calls, r.node)
	}
	for _, n := range calls {
		if call, ok := n.(*ast.CallExpr); ok && s.Receiver(call) != nil && len(s.Callee(call).Ops) > 0 {
			return holding.LockOf(s.Package, ast.Unparen(call.Fun).(*ast.SelectorExpr))
		}
	}
	return nil
}

// isAskedFor reports whether an exit is in a branch on a boolean parameter.
func isAskedFor(s *site, e exit) bool {
	for n := range s.Outwards(e.node) {
		if choice, ok := n.(*ast.IfStmt); ok && slices.ContainsFunc(s.variablesOf(choice.Cond), func(v *types.Var) bool {
			return v.Kind() == types.ParamVar && syntax.IsBasic(v.Type(), types.IsBoolean)
		}) {
			return true
		}
	}
	return false
}
