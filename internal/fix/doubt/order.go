package doubt

import (
	"go/ast"
	"go/constant"
	"go/types"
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
	main := mainReleases(s)
	for _, r := range s.Releases {
		for _, step := range s.Paths.Steps(s.Paths.Reaching[r.Step][paths.Held]) {
			// A branch that cleans up after a failure may end much that has nothing to do with the handle.
			isRelated := slices.Contains(main, r) || !s.IsStandard() && s.Holders.IsUsedIn(step)
			if !isRelated || step == r.Step || s.DeferOf(step, s.Enclosing) != nil {
				continue
			}
			isSkipped := func(e site.Exit) bool {
				return !s.Paths.HasRun(e.State[paths.Held], step) && (windsDown(s, step) || endsChild(s, step, e))
			}
			// A defer runs at any panic, and so can come before any step.
			if s.Defers && windsDown(s, step) || slices.ContainsFunc(exits, isSkipped) {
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
	if send, ok := step.(*ast.SendStmt); ok {
		isWorkedOut := func(v *types.Var) bool { return v.Pos() > s.Call.End() && syntax.DeclaredIn(v, s.Body) }
		return !slices.ContainsFunc(s.VariablesOf(send.Value), isWorkedOut) // a result is no signal
	}
	call, ok := step.(*ast.CallExpr)
	if !ok {
		return syntax.Is[*ast.UnaryExpr](step) || syntax.Is[*ast.SelectStmt](step)
	}
	if callee := s.Callee(call); callee.Op(rules.Release, nil) != nil || callee.Full != "close" && holding.IsIdle(s.Package, callee) {
		return false
	}
	// As in Exec("COMMIT").
	return endings.In(NameOf(s, call)) || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		command, _, _ := strings.Cut(textOf(s, arg), " ")
		return s.Holders.IsGivenTo(call) && endings.In(command)
	})
}

// textOf returns the value of a constant string, and "" for any other expression.
func textOf(s *site.Site, e ast.Expr) string {
	if value := s.Info.Types[e].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	return ""
}

// endsChild reports whether a step releases what was made from the handle before an exit, and no rule knows of.
func endsChild(s *site.Site, step ast.Node, e site.Exit) bool {
	call, ok := step.(*ast.CallExpr)
	if !ok || len(s.Callee(call).Ops) > 0 || !GivesBack.In(NameOf(s, call)) {
		return false
	}
	return slices.ContainsFunc(s.VariablesOf(call), func(v *types.Var) bool {
		return v != s.Variable && v.Pos() < e.Node.Pos() && slices.Contains(s.Holders.Holders(), v)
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

// ofOvertaken asks whether an exit has ended what the function ends only after the handle, which may need it to the last:
//
//	doc := C.doc_from(buf)
//	if C.doc_load(doc) != 0 {
//		C.free(buf)
//		return errLoad
//	}
//	C.doc_free(doc)
//	C.free(buf)
func ofOvertaken(s *site.Site, exits []site.Exit) string {
	if s.IsLock() || s.IsStandard() || slices.Contains(s.Pair.Releases, "C.free") {
		return ""
	}
	for _, e := range exits {
		for _, step := range s.Paths.Steps(e.State[paths.Held]) {
			call, ok := step.(*ast.CallExpr)
			if ok && s.DeferOf(call, s.Enclosing) == nil && endsSupport(s, call) && followsRelease(s, call) {
				return "it would be released after " + s.Source(call) + ", which comes later elsewhere"
			}
		}
	}
	return ""
}

// endsSupport reports whether a call ends a library, or something that has been in one call with the handle.
func endsSupport(s *site.Site, call *ast.CallExpr) bool {
	name := NameOf(s, call)
	ends := GivesBack.In(name) || endings.In(name)
	if op := s.Callee(call).Op(rules.Release, nil); op != nil {
		ends = op.Pair.Kind != rules.Lock
	}
	if !ends || s.Holders.IsGivenTo(call) {
		return false
	}
	operands := s.VariablesOf(call)
	for other := range syntax.All[*ast.CallExpr](s.Body) {
		isWithHandle := other == s.Call || s.Holders.IsGivenTo(other)
		if isWithHandle && slices.ContainsFunc(operands, func(v *types.Var) bool { return s.Mentions(other, v) }) {
			return true
		}
	}
	return len(operands) == 0
}

// followsRelease reports whether a call is written again behind a release, or is deferred ahead of one.
func followsRelease(s *site.Site, call *ast.CallExpr) bool {
	for other := range syntax.All[*ast.CallExpr](s.Body) {
		if other == call || s.Source(other) != s.Source(call) {
			continue
		}
		if slices.ContainsFunc(s.Releases, func(r site.End) bool {
			isBehind := r.Step.End() < other.Pos() && syntax.Within(other, s.Parent[s.StatementOf(r.Step)])
			return isBehind && s.DeferOf(r.Step, s.Enclosing) == nil || s.DeferOf(other, s.Enclosing) != nil
		}) {
			return true
		}
	}
	return false
}
