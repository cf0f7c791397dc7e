package site

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/pairlint/pairlint/internal/check/explain"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// A handle says how the source names what is acquired.
type handle struct {
	Name     string         // an expression; empty for a global state
	Suffix   string         // the fields from there to the handle
	Type     types.Type     // of name
	Operand  ast.Expr       // where name is written; nil if the fix chooses it
	Variable *types.Var     // that operand starts from
	Selector rules.Selector // the part of the call where it is
	Keyed    bool           // it existed before the acquire

	results []ast.Expr    // what the results of the call are assigned to
	Naming  []syntax.Edit // that give it its name
	Hoisted ast.Expr      // the expression that moves into a declaration, if any
}

func (s *Site) findHandle() bool {
	o := s.Verdict.Obligation
	selector, suffix := explain.Operand(o, s.Call)
	s.Suffix, s.results = suffix, s.Assignees(s.Converted(s.Call))
	s.Selector = selector
	s.Keyed = o.On != nil || o.Op != nil && (o.Op.Role == rules.Retain || selector.Root != rules.Result && !selector.Deref)
	switch selector.Root {
	case rules.NoValue:
		return true
	case rules.Recv:
		s.Operand = s.Receiver(s.Call)
	case rules.Arg:
		if selector.Index >= len(s.Call.Args) {
			return false
		}
		s.Operand = s.Bare(s.Call.Args[selector.Index])
		if address, ok := s.Operand.(*ast.UnaryExpr); ok && address.Op == token.AND && selector.Deref {
			s.Operand = address.X
		} else if !s.Keyed {
			return false // it is the caller's variable that is filled in
		}
	case rules.Result:
		if selector.Index >= len(s.results) || syntax.IsBlank(s.results[selector.Index]) {
			return s.nameResult(selector.Index)
		}
		s.Operand = s.results[selector.Index]
	}
	if s.Operand == nil || !s.IsPlain(s.Operand) {
		return false
	}
	s.Name, s.Type, s.Variable = s.Source(s.Operand), s.Info.TypeOf(s.Operand), s.Root(s.Operand)
	return s.Variable != nil && s.Type != nil && (s.Keyed || syntax.DeclaredIn(s.Variable, s.Enclosing))
}

// TakesAddressOfReceiver reports whether a call has an implicit & in front of its receiver.
func (s *Site) TakesAddressOfReceiver(call *ast.CallExpr) bool {
	recv := s.Receiver(call)
	if recv == nil || syntax.IsNilable(s.Info.TypeOf(recv)) {
		return false
	}
	method := s.Callee(call).Func
	return syntax.IsNilable(method.Signature().Recv().Type())
}
