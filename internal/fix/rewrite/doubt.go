package rewrite

import (
	"cmp"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// doubtOf says why a path that loses the handle may not bear a release, or returns "" if the leak is certain.
// The reasons complete "unsafe, since".
func doubtOf(s *site) string {
	exits := slices.Concat(s.exits, unwindings(s))
	for _, reason := range []func(*site, []exit) string{
		doubtOfAcquire, doubtOfLoans, doubtOfIntent, doubtOfOperands, doubtOfLock, doubtOfOtherLocks,
		doubtOfChildren, doubtOfSkipped, doubtOfParent,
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
	case s.verdict.Origin == "os.Pipe" && s.selector.Index == 1:
		return "the reader would take what has been written for all of it"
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
