package doubt

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/holding"
	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// ofLock asks whether other code unlocks what this function has locked.
func ofLock(s *site.Site, exits []site.Exit) string {
	lock := lockOf(s)
	if lock == nil {
		return ""
	}
	elsewhere := isUnlockedElsewhere(s, lock)
	for _, e := range exits {
		callsOut := e.Unwinds && !syntax.Is[*ast.ExprStmt](e.Node) || slices.ContainsFunc(s.Paths.Steps(e.State[paths.Held]), func(step ast.Node) bool {
			return !syntax.Is[*ast.AssignStmt](step) && mayEndLoan(s, step)
		})
		switch varying := varyingCallee(s, e); {
		case Retakes(s, e):
			return "an exit calls code that locks " + lock.Name() + " itself"
		case varying != "":
			return varying + " is another function in other builds, and may unlock " + lock.Name() + " there"
		case elsewhere && (callsOut || !site.Fails(s, e)):
			return "other code in the package unlocks " + lock.Name() + " without locking it"
		case isPublic(lock) && !site.Fails(s, e) && isAskedFor(s, e):
			return "the caller chooses to return with " + lock.Name() + " held, and can unlock it"
		}
	}
	return ""
}

func isUnlockedElsewhere(s *site.Site, lock *types.Var) bool {
	q := holding.Lock{Package: s.Package, Pair: s.Pair, Var: lock, Repaired: s.Decl}
	for _, r := range s.Releases {
		if call, ok := r.Node.(*ast.CallExpr); ok && s.Verdict.Op == nil && s.Receiver(call) != nil {
			q.Helpers = append(q.Helpers, s.Declaration(s.Callee(call).Func))
		}
	}
	return q.IsUnlockedElsewhere()
}

// isPublic reports whether code outside the package can name a lock.
func isPublic(lock *types.Var) bool {
	return lock.Kind() == types.ParamVar || lock.Embedded() || lock.Exported()
}

// isLookup reports whether each exit only looks up an entry for the caller, under a lock that no other code can unlock.
// Such a function is there to be called again, which it could never be:
//
//	c.mu.Lock()
//	return c.entries[key]
func isLookup(s *site.Site, exits []site.Exit) bool {
	lock := lockOf(s)
	isPlainLock := lock != nil && s.Verdict.Op != nil && s.Verdict.Op.OK == nil && s.Pair.Builtin
	if !isPlainLock || isPublic(lock) || holding.IsAlias(lock) || isUnlockedElsewhere(s, lock) {
		return false
	}
	for _, e := range exits {
		ret, ok := e.Node.(*ast.ReturnStmt)
		if !ok || len(ret.Results) == 0 || e.State[paths.Gone] != nil || !readsEntry(s, ret) {
			return false
		}
		if slices.ContainsFunc(s.Paths.Steps(e.State[paths.Held]), func(step ast.Node) bool { return mayEndLoan(s, step) }) {
			return false
		}
	}
	return len(exits) > 0
}

// readsEntry reports whether a parameter is used as an index between the acquire and the end of an exit.
func readsEntry(s *site.Site, exit ast.Node) bool {
	isParameter := func(v *types.Var) bool { return v.Kind() == types.ParamVar }
	for index := range syntax.All[*ast.IndexExpr](s.Rest...) {
		if index.Pos() < exit.End() && slices.ContainsFunc(s.VariablesOf(index.Index), isParameter) {
			return true
		}
	}
	return false
}

// Retakes reports whether the operands of an exit may wait for the lock that it leaves held. A defer would hide that.
func Retakes(s *site.Site, e site.Exit) bool {
	return syntax.Is[*ast.ReturnStmt](e.Node) && lockOf(s) != nil && holding.Takes(s.Package, lockOf(s), e.Node)
}

// varyingCallee returns the name of a function of the package that has run by an exit, and has other bodies in other builds.
func varyingCallee(s *site.Site, e site.Exit) string {
	for _, step := range s.Paths.Steps(e.State[paths.Held]) {
		isRunByAll := slices.ContainsFunc(s.Releases, func(r site.End) bool { return s.Paths.HasRun(s.Paths.Reaching[r.Step][paths.Held], step) })
		if !syntax.Is[*ast.CallExpr](step) || isRunByAll {
			continue
		}
		for call := range s.Reached(step) {
			if fn := s.Callee(call).Func; s.Declaration(fn) != nil && s.Builds.Varies(fn) {
				return fn.Name()
			}
		}
	}
	return ""
}

// lockOf returns the field or variable of a lock, or nil.
func lockOf(s *site.Site) *types.Var {
	if !s.IsLock() {
		return nil
	}
	calls := []ast.Node{s.Call}
	for _, r := range s.Releases {
		calls = append(calls, r.Node)
	}
	for call := range s.Reached(s.Call) { // the acquire can be a helper
		if s.Callee(call).Op(rules.Acquire, s.Pair) != nil {
			calls = append(calls, call)
		}
	}
	for _, n := range calls {
		if call, ok := n.(*ast.CallExpr); ok && s.Receiver(call) != nil && len(s.Callee(call).Ops) > 0 {
			return holding.LockOf(s.Package, ast.Unparen(call.Fun).(*ast.SelectorExpr))
		}
	}
	return nil
}

// isAskedFor reports whether an exit is in a branch on a boolean parameter.
func isAskedFor(s *site.Site, e site.Exit) bool {
	for n := range s.Outwards(e.Node) {
		if choice, ok := n.(*ast.IfStmt); ok && slices.ContainsFunc(s.VariablesOf(choice.Cond), func(v *types.Var) bool {
			return v.Kind() == types.ParamVar && syntax.IsBasic(v.Type(), types.IsBoolean)
		}) {
			return true
		}
	}
	return false
}

// ofOtherLocks asks whether the release may run under a lock that it wants itself, as one does that takes the
// handle off its owner's list. The function shows that it may if it has a release with no unlock since the exit.
func ofOtherLocks(s *site.Site, exits []site.Exit) string {
	if s.Release.IsPlain || s.IsLock() {
		return ""
	}
	callsOnLocks := func(role rules.Role) []*ast.CallExpr {
		return slices.DeleteFunc(slices.Collect(syntax.All[*ast.CallExpr](s.Body)), func(call *ast.CallExpr) bool {
			op := s.Callee(call).Op(role, nil)
			return op == nil || op.Pair.Kind != rules.Lock || op.Pair.Owed != rules.Always
		})
	}
	locks, unlocks, main := callsOnLocks(rules.Acquire), callsOnLocks(rules.Release), mainReleases(s)
	for _, e := range exits {
		isAsLocked := func(r site.End) bool {
			return s.DeferOf(r.Step, s.Enclosing) == nil && !slices.ContainsFunc(unlocks, func(unlock *ast.CallExpr) bool {
				return slices.Contains(s.Paths.Steps(s.Paths.Reaching[r.Step][paths.Held]), ast.Node(unlock)) && unlock.Pos() > e.Node.Pos()
			})
		}
		for _, lock := range locks {
			isUnlocked := slices.ContainsFunc(unlocks, func(unlock *ast.CallExpr) bool {
				isBetween := lock.End() < unlock.Pos() && unlock.End() < e.Node.End() && s.DeferOf(unlock, s.Enclosing) == nil
				return isBetween && syntax.Within(e.Node, s.Parent[s.StatementOf(unlock)]) && s.Same(s.Receiver(lock), s.Receiver(unlock))
			})
			if lock.End() < e.Node.End() && !isUnlocked && !slices.ContainsFunc(main, isAsLocked) {
				return "the release would run after " + s.Source(lock) + ", and may want that lock"
			}
		}
	}
	return ""
}
