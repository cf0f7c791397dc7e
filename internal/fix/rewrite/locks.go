package rewrite

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/holding"
	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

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
		switch varying := varyingCallee(s, e); {
		case retakes(s, e):
			return "an exit calls code that locks " + lock.Name() + " itself"
		case varying != "":
			return varying + " is another function in other builds, and may unlock " + lock.Name() + " there"
		case elsewhere && (callsOut || !fails(s, e)):
			return "other code in the package unlocks " + lock.Name() + " without locking it"
		case isPublic && !fails(s, e) && isAskedFor(s, e):
			return "the caller chooses to return with " + lock.Name() + " held, and can unlock it"
		}
	}
	return ""
}

// retakes reports whether the operands of an exit may wait for the lock that it leaves held. A defer would hide that.
func retakes(s *site, e exit) bool {
	return syntax.Is[*ast.ReturnStmt](e.node) && lockOf(s) != nil && holding.Takes(s.Package, lockOf(s), e.node)
}

// varyingCallee returns the name of a function of the package that has run by an exit, and has other bodies in other builds.
func varyingCallee(s *site, e exit) string {
	for _, step := range s.paths.Steps(e.state[paths.Held]) {
		isRunByAll := slices.ContainsFunc(s.releases, func(r end) bool { return s.paths.HasRun(s.paths.Reaching[r.step][paths.Held], step) })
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

// doubtOfOtherLocks asks whether the release may run under a lock that it wants itself, as one does that takes the
// handle off its owner's list. The function shows that it may if it has a release with no unlock since the exit.
func doubtOfOtherLocks(s *site, exits []exit) string {
	if s.release.isPlain || s.isLock() {
		return ""
	}
	callsOnLocks := func(role rules.Role) []*ast.CallExpr {
		return slices.DeleteFunc(slices.Collect(syntax.All[*ast.CallExpr](s.body)), func(call *ast.CallExpr) bool {
			op := s.Callee(call).Op(role, nil)
			return op == nil || op.Pair.Kind != rules.Lock || op.Pair.Owed != rules.Always
		})
	}
	locks, unlocks, main := callsOnLocks(rules.Acquire), callsOnLocks(rules.Release), mainReleases(s)
	for _, e := range exits {
		isAsLocked := func(r end) bool {
			return s.DeferOf(r.step, s.function) == nil && !slices.ContainsFunc(unlocks, func(unlock *ast.CallExpr) bool {
				return slices.Contains(s.paths.Steps(s.paths.Reaching[r.step][paths.Held]), ast.Node(unlock)) && unlock.Pos() > e.node.Pos()
			})
		}
		for _, lock := range locks {
			isUnlocked := slices.ContainsFunc(unlocks, func(unlock *ast.CallExpr) bool {
				isBetween := lock.End() < unlock.Pos() && unlock.End() < e.node.End() && s.DeferOf(unlock, s.function) == nil
				return isBetween && syntax.Within(e.node, s.Parent[s.StatementOf(unlock)]) && s.Same(s.Receiver(lock), s.Receiver(unlock))
			})
			if lock.End() < e.node.End() && !isUnlocked && !slices.ContainsFunc(main, isAsLocked) {
				return "the release would run after " + s.Source(lock) + ", and may want that lock"
			}
		}
	}
	return ""
}
