package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/check/explain"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// A handle says how the source names what is acquired.
type handle struct {
	name     string         // an expression; empty for a global state
	suffix   string         // the fields from there to the handle
	typ      types.Type     // of name
	operand  ast.Expr       // where name is written; nil if the fix chooses it
	variable *types.Var     // that operand starts from
	selector rules.Selector // the part of the call where it is
	keyed    bool           // it existed before the acquire

	results []ast.Expr    // what the results of the call are assigned to
	naming  []syntax.Edit // that give it its name
	hoisted ast.Expr      // the expression that moves into a declaration, if any
}

func (s *site) findHandle() bool {
	o := s.verdict.Obligation
	selector, suffix := explain.Operand(o, s.call)
	s.suffix, s.results = suffix, s.Assignees(s.Converted(s.call))
	s.selector = selector
	s.keyed = o.On != nil || o.Op != nil && (o.Op.Role == rules.Retain || selector.Root != rules.Result && !selector.Deref)
	switch selector.Root {
	case rules.NoValue:
		return true
	case rules.Recv:
		s.operand = s.Receiver(s.call)
	case rules.Arg:
		if selector.Index >= len(s.call.Args) {
			return false
		}
		s.operand = s.Bare(s.call.Args[selector.Index])
		if address, ok := s.operand.(*ast.UnaryExpr); ok && address.Op == token.AND && selector.Deref {
			s.operand = address.X
		} else if !s.keyed {
			return false // it is the caller's variable that is filled in
		}
	case rules.Result:
		if selector.Index >= len(s.results) || syntax.IsBlank(s.results[selector.Index]) {
			return s.nameResult(selector.Index)
		}
		s.operand = s.results[selector.Index]
	}
	if s.operand == nil || !s.IsPlain(s.operand) {
		return false
	}
	s.name, s.typ, s.variable = s.Source(s.operand), s.Info.TypeOf(s.operand), s.Root(s.operand)
	return s.variable != nil && s.typ != nil && (s.keyed || syntax.DeclaredIn(s.variable, s.function))
}

// isReassigned reports whether the text of the release may mean something else while the handle is held.
func (s *site) isReassigned() bool {
	for n := range ast.Preorder(s.body) {
		if syntax.Within(s.call, n) && !syntax.IsLoop(n) || !slices.ContainsFunc(syntax.Assigned(n), s.isPartOfRelease) {
			continue
		}
		if s.isInLiteral(n) || s.isHeldIn(s.StatementOf(n)) {
			return true
		}
	}
	return false
}

// isPartOfRelease reports whether e is a variable that the release names, or leads to the handle.
func (s *site) isPartOfRelease(e ast.Expr) bool {
	if v := s.Var(e); v != nil {
		return slices.Contains(s.release.variables, v)
	}
	return s.variable != nil && s.Root(e) == s.variable && strings.HasPrefix(s.name+s.suffix+".", strings.TrimLeft(s.Source(e), "*")+".")
}

// changesInPlace reports whether a call may change the handle's variable. A defer would release a stale copy.
func (s *site) changesInPlace() bool {
	if s.operand == nil || s.isLock() {
		return false
	}
	for e := range syntax.All[ast.Expr](s.rest...) {
		addressed := syntax.AddressOf(e)
		if call, ok := e.(*ast.CallExpr); ok && !s.keyed && s.takesAddressOfReceiver(call) {
			addressed = s.Receiver(call)
		}
		isRelease := slices.ContainsFunc(s.releases, func(r end) bool { return syntax.Within(e, r.node) })
		if addressed != nil && s.Same(addressed, s.operand) && !isRelease && !strings.Contains(s.release.text, "&") {
			return true
		}
	}
	return false
}

func (s *site) takesAddressOfReceiver(call *ast.CallExpr) bool {
	recv := s.Receiver(call)
	if recv == nil || syntax.IsNilable(s.Info.TypeOf(recv)) {
		return false
	}
	method := s.Callee(call).Func
	return syntax.IsNilable(method.Signature().Recv().Type())
}
