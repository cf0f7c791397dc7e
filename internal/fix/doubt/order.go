package doubt

import (
	"go/ast"
	"go/constant"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/fix/holding"
	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// This file asks whether something else has to end before the handle does, or has ended it.

// ofChildren holds a release back until what was acquired from the handle has its own.
// A connection's Close can wait for its transaction for ever.
func ofChildren(s *site.Site, _ []site.Exit) string {
	for call := range syntax.All[*ast.CallExpr](s.Body) {
		switch {
		case call == s.Call, call.End() <= s.Call.End(), s.IsLock(), !s.Holders.IsGivenTo(call):
		case slices.Contains(s.Leaking, call.Lparen):
			return "what " + NameOf(s, call) + " makes of it leaks too, and may have to end first"
		case s.Defers && !isInert(s) && s.Callee(call).Op(rules.Acquire, nil) != nil && !isEndedByDefer(s, call):
			return "a panic would release it ahead of what " + NameOf(s, call) + " makes of it"
		}
	}
	return ""
}

// isEndedByDefer reports whether a defer statement names the first result of a call.
func isEndedByDefer(s *site.Site, call *ast.CallExpr) bool {
	results := s.Assignees(call)
	for stmt := range syntax.All[*ast.DeferStmt](s.Body) {
		if len(results) > 0 && s.Mentions(stmt, s.Root(results[0])) {
			return true
		}
	}
	return false
}

// ofSkipped asks whether the function winds something down on its way to the release, which an exit leaves out:
//
//	if err != nil {
//		return err
//	}
//	close(stop)
//	server.Close()
func ofSkipped(s *site.Site, exits []site.Exit) string {
	if s.IsLock() || isPassive(s) {
		return ""
	}
	for _, r := range mainReleases(s) {
		for _, step := range s.Paths.Steps(s.Paths.Reaching[r.Step][paths.Held]) {
			if step == r.Step || s.DeferOf(step, s.Enclosing) != nil || !windsDown(s, step) {
				continue
			}
			// A defer runs at any panic, and so can come before any step.
			if s.Defers || slices.ContainsFunc(exits, func(e site.Exit) bool { return !s.Paths.HasRun(e.State[paths.Held], step) }) {
				name := "a channel operation"
				if call, ok := step.(*ast.CallExpr); ok {
					name = "the call of " + NameOf(s, call)
				}
				return "it could be released without " + name + " that comes first elsewhere"
			}
		}
	}
	return ""
}

// windsDown reports whether a step signals, waits, or is named for an end. The release of another handle does not count.
func windsDown(s *site.Site, step ast.Node) bool {
	call, ok := step.(*ast.CallExpr)
	if !ok {
		return syntax.Is[*ast.SendStmt](step) || syntax.Is[*ast.UnaryExpr](step) || syntax.Is[*ast.SelectStmt](step)
	}
	if callee := s.Callee(call); callee.Op(rules.Release, nil) != nil || callee.Full != "close" && holding.IsIdle(s.Package, callee) {
		return false
	}
	// As in Exec("COMMIT").
	return endings.In(NameOf(s, call)) || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		text := s.Info.Types[arg].Value
		if text == nil || text.Kind() != constant.String {
			return false
		}
		command, _, _ := strings.Cut(constant.StringVal(text), " ")
		return s.Holders.IsGivenTo(call) && endings.In(command)
	})
}

// ofParent asks whether what the handle was acquired from has ended by an exit. That may have taken the handle along:
//
//	stmt := C.prepare(db)
//	if C.step(stmt) != 0 {
//		C.close(db)
//		return errStep
//	}
func ofParent(s *site.Site, exits []site.Exit) string {
	if s.IsLock() || s.IsStandard() || slices.Contains(s.Pair.Releases, "C.free") {
		return ""
	}
	isParent := func(e ast.Expr) bool {
		v := s.Root(e)
		return v != nil && v != s.Variable && syntax.IsNilable(v.Type()) && s.Mentions(s.Call, v) && !site.IsContext(v.Type())
	}
	endsParent := func(call *ast.CallExpr) bool {
		callee := s.Callee(call)
		ends := GivesBack.In(callee.Name)
		if op := callee.Op(rules.Release, nil); op != nil {
			ends = op.Pair.Kind != rules.Lock && callee.Full != "C.free"
		}
		return ends && !s.Holders.IsGivenTo(call) && (isParent(s.Receiver(call)) || slices.ContainsFunc(call.Args, isParent))
	}
	for _, e := range exits {
		for _, step := range s.Paths.Steps(e.State[paths.Held]) {
			for call := range syntax.All[*ast.CallExpr](step) {
				if call.Pos() > s.Call.End() && endsParent(call) {
					return NameOf(s, call) + " may have ended it along with what it was acquired from"
				}
			}
		}
	}
	return ""
}
