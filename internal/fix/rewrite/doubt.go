package rewrite

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// doubtOf says why a path that loses the handle may not bear a release, or returns "" if the leak is certain.
// The reasons complete "unsafe, since".
func doubtOf(s *site) string {
	exits := slices.Concat(s.exits, unwindings(s))
	for _, reason := range []func(*site, []exit) string{
		doubtOfAcquire, doubtOfLoans, doubtOfIntent, doubtOfLock, doubtOfOtherLocks, doubtOfChildren, doubtOfParent,
	} {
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
	case s.verdict.Op != nil && !s.verdict.Evidence.Unsure:
		return ""
	}
	// A function with no rule may acquire only sometimes, and may do more that its own release undoes.
	main := mainReleases(s)
	isModel := func(r end) bool {
		return s.Parent[s.StatementOf(r.step)] == s.scope && s.Source(r.node) == s.release.text
	}
	switch {
	case slices.ContainsFunc(main, isModel):
		return ""
	case s.verdict.Evidence.Unsure:
		return s.nameOf(s.call) + " may yield a handle that others own"
	case len(main) > 0, s.keyed, s.yield().OnInputs():
		return "the function does not show that " + s.release.text + " always undoes " + s.nameOf(s.call)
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

// doubtOfParent asks whether what the handle was acquired from has ended by an exit. That may have taken the handle along:
//
//	stmt := C.prepare(db)
//	if C.step(stmt) != 0 {
//		C.close(db)
//		return errStep
//	}
func doubtOfParent(s *site, exits []exit) string {
	if s.isLock() || s.isStandard() || slices.Contains(s.pair.Releases, "C.free") {
		return ""
	}
	isParent := func(e ast.Expr) bool {
		v := s.Root(e)
		return v != nil && v != s.variable && syntax.IsNilable(v.Type()) && s.Mentions(s.call, v) && !isContext(v.Type())
	}
	endsParent := func(call *ast.CallExpr) bool {
		callee := s.Callee(call)
		ends := givesBack.MatchString(callee.Name)
		if op := callee.Op(rules.Release, nil); op != nil {
			ends = op.Pair.Kind != rules.Lock && callee.Full != "C.free"
		}
		return ends && !s.holders.IsGivenTo(call) && (isParent(s.Receiver(call)) || slices.ContainsFunc(call.Args, isParent))
	}
	for _, e := range exits {
		for _, step := range s.paths.Steps(e.state[paths.Held]) {
			for call := range syntax.All[*ast.CallExpr](step) {
				if call.Pos() > s.call.End() && endsParent(call) {
					return s.nameOf(call) + " may have ended it along with what it was acquired from"
				}
			}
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

func isPassive(s *site) bool {
	switch {
	case s.verdict.Op == nil, s.keyed: // a wrapper may have locked the file that it returns
		return false
	case len(s.releases) > 0 && len(mainReleases(s)) == 0: // the author has thought of the release, and left it out
		return false
	case s.verdict.Origin == "os.OpenFile" && !slices.ContainsFunc(s.rest, func(stmt ast.Stmt) bool { return s.holders.IsUsedIn(stmt) }):
		return false // it holds a named pipe open, or on Windows keeps others from the file
	}
	return slices.Contains(passive, s.pair.Name) && !slices.Contains(active, s.verdict.Origin)
}

// doubtOfIntent asks whether an exit that reports no failure is meant to leave the handle as it is:
// a listener that holds a port, a lock that is held for the caller, a transaction that lacks its Commit.
func doubtOfIntent(s *site, exits []exit) string {
	const lasts = "the function does not release it when it succeeds, so it may be meant to last"
	if isPassive(s) {
		return ""
	}
	main := mainReleases(s)
	commits := slices.ContainsFunc(s.pair.Releases, func(name string) bool {
		return s.pair.EffectOf(name) == rules.Commits || !s.pair.Builtin && doesMore.MatchString(lastWord(name))
	})
	for _, e := range exits {
		branch, isBranch := e.node.(*ast.BranchStmt)
		switch {
		case fails(s, e):
		case commits:
			return "a path that does not fail may lack its commit, which this release would hide"
		case len(main) == 0 && !isReturned(s), isMainExit(s, e):
			return lasts
		case e.state[paths.Gone] != nil:
			return "the function chooses when to release it, so it may be meant to last"
		case s.keyed && isBranch && branch.Tok != token.CONTINUE:
			return "the code after the " + branch.Tok.String() + " may count on it"
		}
	}
	if len(main)+len(s.departures) == 0 && !s.keptAtEnd {
		return lasts // if it succeeds, it does so by never returning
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
