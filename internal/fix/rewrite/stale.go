package rewrite

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
)

// isReassigned reports whether the text of the release may mean something else while the handle is held.
func isReassigned(s *site.Site) bool {
	isPart := func(e ast.Expr) bool { return isPartOfRelease(s, e) }
	for n := range ast.Preorder(s.Body) {
		if syntax.Within(s.Call, n) && !syntax.IsLoop(n) || !slices.ContainsFunc(syntax.Assigned(n), isPart) {
			continue
		}
		if s.IsInLiteral(n) || isHeldIn(s, s.StatementOf(n)) {
			return true
		}
	}
	return false
}

// isPartOfRelease reports whether e is a variable that the release names, or leads to the handle.
func isPartOfRelease(s *site.Site, e ast.Expr) bool {
	if v := s.Var(e); v != nil {
		return slices.Contains(s.Release.Variables, v)
	}
	return s.Variable != nil && s.Root(e) == s.Variable && strings.HasPrefix(s.Name+s.Suffix+".", strings.TrimLeft(s.Source(e), "*")+".")
}

// changesInPlace reports whether a call may change the handle's variable. A defer would release a stale copy.
func changesInPlace(s *site.Site) bool {
	if s.Operand == nil || s.IsLock() {
		return false
	}
	for e := range syntax.All[ast.Expr](s.Rest...) {
		addressed := syntax.AddressOf(e)
		if call, ok := e.(*ast.CallExpr); ok && !s.Keyed && s.TakesAddressOfReceiver(call) {
			addressed = s.Receiver(call)
		}
		isRelease := slices.ContainsFunc(s.Releases, func(r site.End) bool { return syntax.Within(e, r.Node) })
		if addressed != nil && s.Same(addressed, s.Operand) && !isRelease && !strings.Contains(s.Release.Text, "&") {
			return true
		}
	}
	return false
}

// isHeldIn reports whether the handle can be held at the start of a statement, or is acquired in it.
func isHeldIn(s *site.Site, stmt ast.Stmt) bool {
	return s.Paths.Before[stmt][paths.Held] != nil || syntax.Within(s.Call, stmt)
}
