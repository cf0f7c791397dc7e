package rewrite

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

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

// isInert reports whether the handle is passive, or is released under a name that makes it memory.
func isInert(s *site) bool {
	return isPassive(s) || frees.in(lastWord(strings.TrimSuffix(s.releaseName(), ")")))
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
		return s.pair.EffectOf(name) == rules.Commits || !s.pair.Builtin && doesMore(lastWord(name))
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
		case !s.isLock() && !isInert(s) && !isBranch && !isReturned(s):
			return "an exit that reports no failure may mean it to last"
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
