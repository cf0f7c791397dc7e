package rewrite

import (
	"go/ast"
	"go/constant"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/fix/holding"
	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// This file asks whether something else has to end before the handle does, or has ended it.

// doubtOfChildren holds a release back until what was acquired from the handle has its own.
// A connection's Close can wait for its transaction for ever.
func doubtOfChildren(s *site, _ []exit) string {
	for call := range syntax.All[*ast.CallExpr](s.body) {
		switch {
		case call == s.call, call.End() <= s.call.End(), s.isLock(), !s.holders.IsGivenTo(call):
		case slices.Contains(s.Leaking, call.Lparen):
			return "what " + s.nameOf(call) + " makes of it leaks too, and may have to end first"
		case s.defers && !isInert(s) && s.Callee(call).Op(rules.Acquire, nil) != nil && !isEndedByDefer(s, call):
			return "a panic would release it ahead of what " + s.nameOf(call) + " makes of it"
		}
	}
	return ""
}

// isEndedByDefer reports whether a defer statement names the first result of a call.
func isEndedByDefer(s *site, call *ast.CallExpr) bool {
	results := s.Assignees(call)
	for stmt := range syntax.All[*ast.DeferStmt](s.body) {
		if len(results) > 0 && s.Mentions(stmt, s.Root(results[0])) {
			return true
		}
	}
	return false
}

// doubtOfSkipped asks whether the function winds something down on its way to the release, which an exit leaves out:
//
//	if err != nil {
//		return err
//	}
//	close(stop)
//	server.Close()
func doubtOfSkipped(s *site, exits []exit) string {
	if s.isLock() || isPassive(s) {
		return ""
	}
	for _, r := range mainReleases(s) {
		for _, step := range s.paths.Steps(s.paths.Reaching[r.step][paths.Held]) {
			if step == r.step || s.DeferOf(step, s.function) != nil || !windsDown(s, step) {
				continue
			}
			// A defer runs at any panic, and so can come before any step.
			if s.defers || slices.ContainsFunc(exits, func(e exit) bool { return !s.paths.HasRun(e.state[paths.Held], step) }) {
				name := "a channel operation"
				if call, ok := step.(*ast.CallExpr); ok {
					name = "the call of " + s.nameOf(call)
				}
				return "it could be released without " + name + " that comes first elsewhere"
			}
		}
	}
	return ""
}

// windsDown reports whether a step signals, waits, or is named for an end. The release of another handle does not count.
func windsDown(s *site, step ast.Node) bool {
	call, ok := step.(*ast.CallExpr)
	if !ok {
		return syntax.Is[*ast.SendStmt](step) || syntax.Is[*ast.UnaryExpr](step) || syntax.Is[*ast.SelectStmt](step)
	}
	if callee := s.Callee(call); callee.Op(rules.Release, nil) != nil || callee.Full != "close" && holding.IsIdle(s.Package, callee) {
		return false
	}
	// As in Exec("COMMIT").
	return endings.in(s.nameOf(call)) || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		text := s.Info.Types[arg].Value
		if text == nil || text.Kind() != constant.String {
			return false
		}
		command, _, _ := strings.Cut(constant.StringVal(text), " ")
		return s.holders.IsGivenTo(call) && endings.in(command)
	})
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
		ends := givesBack.in(callee.Name)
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
