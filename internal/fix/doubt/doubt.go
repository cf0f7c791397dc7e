// Package doubt asks whether the paths that lose a handle can bear its release.
//
// A fix with a doubt is unsafe. [Of] asks each question in turn, and each file has one kind:
//
//	harm.go      the release does more than give the handle back
//	loans.go     other code may still have the handle
//	intent.go    the handle is meant to last
//	operands.go  the text of the release means something else at the exit
//	locks.go     other code unlocks the lock, or the release wants one
//	order.go     something else has to end first, or has ended the handle
//	state.go     the handle is broken, dirty, running or uncommitted at the exit
//	remarks.go   a comment says that the release is left out by choice
//	builds.go    the release may not compile in another build
//
// Names and comments are only signs. They can raise a doubt, and never overrule the code.
package doubt

import (
	"cmp"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// Of says why a path that loses the handle may not bear a release, or returns "" if the leak is certain.
// The reasons complete "unsafe, since".
func Of(s *site.Site) string {
	exits := slices.Concat(s.Exits, unwindings(s))
	for _, reason := range []func(*site.Site, []site.Exit) string{
		ofAcquire, ofLoans, ofIntent, ofOperands, ofLock, ofOtherLocks,
		ofChildren, ofSkipped, ofParent, ofOvertaken, ofReuse, ofSession, ofUnset, ofStart,
		ofLostWork, ofRemarks,
	} {
		if doubt := cmp.Or(s.Doubted, reason(s, exits)); doubt != "" {
			return doubt
		}
	}
	return ""
}

// unwindings returns the calls and other operations whose panic the finding is about.
func unwindings(s *site.Site) []site.Exit {
	var exits []site.Exit
	for _, instr := range s.Verdict.Usage.Unwinds {
		e := site.Exit{Node: s.NodeOf(instr), Unwinds: true}
		if e.Node == nil || !syntax.Within(e.Node, s.Body) {
			e.Node = s.Body
		} else if stmt := s.StatementOf(s.StepOf(e.Node)); s.DeferOf(e.Node, s.Enclosing) == nil {
			e.State = s.Paths.Before[stmt]
		}
		exits = append(exits, e)
	}
	return exits
}

// pools lists the pairs that are not always owed only because a program keeps one for as long as it runs.
// A function that fails to set one up has no such use for it.
var pools = []string{"pgx.pool", "sql.db"}

func ofAcquire(s *site.Site, exits []site.Exit) string {
	allFail := !slices.ContainsFunc(exits, func(e site.Exit) bool { return !site.Fails(s, e) })
	switch {
	case s.Pair.Owed == rules.OnSuccess:
		return "the release completes an output, and its error is dropped"
	case s.Pair.Owed != rules.Always && !(allFail && slices.Contains(pools, s.Pair.Name)):
		return s.Pair.Name + " is often meant to last, or is ended by other code"
	case s.Pair.Inferred && !slices.ContainsFunc(s.Releases, func(r site.End) bool { return s.Source(r.Node) == s.Release.Text }):
		return "the pair is inferred, and the function does not call " + s.Release.Text + " on any other path"
	case s.Verdict.Origin == "os.Pipe" && s.Selector.Index == 1:
		return "the reader would take what has been written for all of it"
	case s.Verdict.Op != nil && !s.Verdict.Usage.Unsure:
		return ""
	}
	// A function with no rule may acquire only sometimes, and may do more that its own release undoes.
	main := mainReleases(s)
	isModel := func(r site.End) bool {
		return s.Parent[s.StatementOf(r.Step)] == s.Scope && s.Source(r.Node) == s.Release.Text
	}
	switch {
	case slices.ContainsFunc(main, isModel):
		return ""
	case s.Verdict.Usage.Unsure:
		return NameOf(s, s.Call) + " may yield a handle that others own"
	case len(main) > 0, s.Keyed, s.Yield().OnInputs():
		return "the function does not show that " + s.Release.Text + " always undoes " + NameOf(s, s.Call)
	}
	return ""
}
