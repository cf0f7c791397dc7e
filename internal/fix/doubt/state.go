package doubt

import (
	"go/ast"
	"regexp"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// This file asks whether the handle is in a state at an exit that the function's own release never meets.

// callsWith returns the calls on some paths that are given the handle, but for its releases.
func callsWith(s *site.Site, facts *paths.Facts) []*ast.CallExpr {
	var calls []*ast.CallExpr
	for _, step := range s.Paths.Steps(facts) {
		if call, ok := step.(*ast.CallExpr); ok && s.Holders.IsGivenTo(call) && !isInRelease(s, call) {
			calls = append(calls, call)
		}
	}
	return calls
}

func isInRelease(s *site.Site, n ast.Node) bool {
	return slices.ContainsFunc(s.Releases, func(r site.End) bool { return syntax.Within(n, r.Node) })
}

// ofReuse asks whether a pool would get back what is not fit for its next user. Dropping it is then the right thing.
//
//	c := pool.Get()
//	if err := c.Send(msg); err != nil {
//		return err // c may be broken
//	}
//	pool.Put(c)
func ofReuse(s *site.Site, exits []site.Exit) string {
	if !isRecycled(s) {
		return ""
	}
	isSized := func(call *ast.CallExpr) bool { return vocabulary{"cap"}.In(NameOf(s, call)) }
	for _, e := range exits {
		switch {
		case !isTouchedBy(s, e):
		case s.Method(s.HandleType(), "Close") != nil:
			return "it has been used, and may not be fit to go back to its pool"
		case isScrubSkipped(s, e):
			return "it would go back to its pool without the clearing that it gets elsewhere"
		case !site.Fails(s, e) && slices.ContainsFunc(callsWith(s, e.State[paths.Held]), isSized):
			return "it may be kept from its pool for its size"
		}
	}
	return ""
}

// isRecycled reports whether the release may pass the handle on as it is. Those of the packs see to its state.
func isRecycled(s *site.Site) bool {
	return !s.Release.IsPlain && !s.Keyed && !s.IsLock() && recycles.In(site.LastWord(ReleaseName(s)))
}

// isTouchedBy reports whether the text up to an exit names the handle, other than to release it.
func isTouchedBy(s *site.Site, e site.Exit) bool {
	for id := range syntax.All[*ast.Ident](s.Rest...) {
		if id.Pos() < e.Node.End() && s.Holders.IsUsedIn(id) && !isInRelease(s, id) {
			return true
		}
	}
	return false
}

// isScrubSkipped reports whether a release comes after a step that empties the handle, and an exit does not.
func isScrubSkipped(s *site.Site, e site.Exit) bool {
	isSkipped := func(step ast.Node) bool {
		return step.Pos() > e.Node.Pos() && s.DeferOf(step, s.Enclosing) == nil && isScrub(s, step)
	}
	return slices.ContainsFunc(s.Releases, func(r site.End) bool {
		return slices.ContainsFunc(s.Paths.Steps(s.Paths.Reaching[r.Step][paths.Held]), isSkipped)
	})
}

// isScrub reports whether a step is like one of these:
//
//	buf.Reset()    buf.WriteTo(w)    clear(m)    *msg = Msg{}    msg.tags = msg.tags[:0]
func isScrub(s *site.Site, step ast.Node) bool {
	if call, ok := step.(*ast.CallExpr); ok {
		return s.Holders.IsGivenTo(call) && scrubs.In(NameOf(s, call))
	}
	left, right := syntax.Assignment(step)
	for i := range min(len(left), len(right)) {
		isEmptying := len(s.VariablesOf(right[i])) == 0 || syntax.Is[*ast.SliceExpr](right[i])
		if isEmptying && s.Variable != nil && s.Root(left[i]) == s.Variable {
			return true
		}
	}
	return false
}

// sessions lists the pairs whose release gives a connection to its next user with all its settings and locks.
var sessions = []string{"pgx.pooled", "sql.conn"}

// changesSession matches the SQL that may undo such a thing.
var changesSession = regexp.MustCompile(`(?i)^\s*(deallocate|discard|drop|pragma|reset|set|use)\b|unlock|release_?(app)?lock`)

// ofSession asks whether an exit has used a connection, and leaves out a statement such as RESET ROLE.
func ofSession(s *site.Site, exits []site.Exit) string {
	if !slices.Contains(sessions, s.Pair.Name) {
		return ""
	}
	isChange := func(arg ast.Expr) bool { return changesSession.MatchString(textOf(s, arg)) }
	for call := range syntax.All[*ast.CallExpr](s.Rest...) {
		isSkipped := func(e site.Exit) bool {
			return call.Pos() > e.Node.End() && len(callsWith(s, e.State[paths.Held])) > 0
		}
		if s.Holders.IsGivenTo(call) && slices.ContainsFunc(call.Args, isChange) && slices.ContainsFunc(exits, isSkipped) {
			return "it would go back to its pool without a statement that may restore its session"
		}
	}
	return ""
}

// ofUnset asks whether the body of the release uses a field that an exit has not set yet:
//
//	p := (*C.entry)(C.malloc(size))
//	if err != nil {
//		return err
//	}
//	p.name = C.CString(name)
//	freeEntry(p) // frees p.name
func ofUnset(s *site.Site, exits []site.Exit) string {
	for _, r := range s.Releases {
		call, ok := r.Node.(*ast.CallExpr)
		if !ok || s.IsLock() || s.Source(call) != s.Release.Text {
			continue
		}
		for _, step := range s.Paths.Steps(s.Paths.Reaching[r.Step][paths.Held]) {
			isSkipped := func(e site.Exit) bool { return step.Pos() > e.Node.Pos() }
			for _, left := range syntax.Assigned(step) {
				field, ok := left.(*ast.SelectorExpr)
				if ok && s.Root(field) == s.Variable && slices.ContainsFunc(exits, isSkipped) && usesField(s, call, field) {
					return NameOf(s, call) + " uses " + s.Source(field) + ", which is not set yet"
				}
			}
		}
	}
	return ""
}

func usesField(s *site.Site, release *ast.CallExpr, field *ast.SelectorExpr) bool {
	for call := range s.Reached(release) {
		if decl := s.Declaration(s.Callee(call).Func); decl != nil && s.Mentions(decl, s.Var(field.Sel)) {
			return true
		}
	}
	return false
}

// ofStart asks whether the handle runs something, and the release may count on that, or on its end.
// A Close in Go tends to stop and wait for what Start began. A destructor in C tends to leave that to its caller.
func ofStart(s *site.Site, exits []site.Exit) string {
	if s.Pair.Builtin || s.IsLock() {
		return ""
	}
	main := mainReleases(s)
	for call := range syntax.All[*ast.CallExpr](s.Rest...) {
		callee := s.Callee(call)
		if !starts.In(callee.Name) || !s.Holders.IsGivenTo(call) || len(callee.Ops) > 0 {
			continue
		}
		comesFirst := len(main) > 0 && !slices.ContainsFunc(main, func(r site.End) bool {
			return !s.Paths.HasRun(s.Paths.Reaching[r.Step][paths.Held], call)
		})
		for _, e := range exits {
			switch {
			case callee.C && hasSucceeded(s, call, e) && !isSettled(s, e, main):
				return "nothing shows that the release ends what " + callee.Name + " has begun"
			case !callee.C && comesFirst && !hasRun(s, call, e):
				return "the release may wait for what " + callee.Name + " has not begun"
			}
		}
	}
	return ""
}

// isSettled reports whether an exit has done all with the handle that the way to one of the releases does.
func isSettled(s *site.Site, e site.Exit, releases []site.End) bool {
	isLeftOut := func(call *ast.CallExpr) bool { return !hasSucceeded(s, call, e) }
	return slices.ContainsFunc(releases, func(r site.End) bool {
		return !slices.ContainsFunc(callsWith(s, s.Paths.Reaching[r.Step][paths.Held]), isLeftOut)
	})
}

// ofLostWork asks whether a failing exit has done work of its own, which no path commits:
//
//	if err := run(job); err != nil {
//		tx.Exec("UPDATE jobs SET failed = true")
//		return err
//	}
func ofLostWork(s *site.Site, exits []site.Exit) string {
	if !hasCommit(s) {
		return ""
	}
	var kept []*ast.CallExpr
	for _, end := range slices.Concat(mainReleases(s), s.Departures, commitsOf(s)) {
		kept = append(kept, callsWith(s, s.Paths.Reaching[end.Step][paths.Held])...)
	}
	for _, e := range exits {
		test := site.FailureTest(s, e.Node, true)
		for _, call := range callsWith(s, e.State[paths.Held]) {
			hasFailed := test != nil && tellsOf(s, test, call) || syntax.Within(call, e.Node)
			if !hasFailed && !slices.Contains(kept, call) && s.DeferOf(call, s.Enclosing) == nil {
				return "no path commits what " + NameOf(s, call) + " does, which this release would hide"
			}
		}
	}
	return ""
}

func hasCommit(s *site.Site) bool {
	return slices.ContainsFunc(s.Pair.Releases, func(name string) bool { return isCommit(s, name) })
}

func isCommit(s *site.Site, release string) bool {
	return s.Pair.EffectOf(release) == rules.Commits || !s.Pair.Builtin && doesMore(site.LastWord(release))
}

func commitsOf(s *site.Site) []site.End {
	return slices.DeleteFunc(slices.Clone(s.Releases), func(r site.End) bool {
		call, ok := r.Node.(*ast.CallExpr)
		return !ok || !isCommit(s, s.Callee(call).Full)
	})
}
