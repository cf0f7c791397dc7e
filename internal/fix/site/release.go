package site

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/fix/syntax"
)

// A Release is the call that a fix adds.
type Release struct {
	Text      string
	Variables []*types.Var // that it names
	Operands  []ast.Expr   // as the function has them
	Extra     ast.Expr     // an argument that the acquire does not account for, or nil
	IsPlain   bool         // it is C's or a pack's, and so takes none of the program's locks
}

// VariablesOf returns those that n names, but for fields and other packages' variables.
func (s *Site) VariablesOf(n ast.Node) []*types.Var {
	var variables []*types.Var
	for id := range syntax.All[*ast.Ident](n) {
		if v := s.Var(id); v != nil && !v.IsField() && v.Pkg() == s.Types && !strings.HasPrefix(v.Name(), "_C") {
			variables = append(variables, v)
		}
	}
	return variables
}

// AreNamesVisible reports whether the text of the release means at pos what it does at the acquire.
func (s *Site) AreNamesVisible(pos token.Pos) bool {
	return !slices.ContainsFunc(s.Release.Variables, func(v *types.Var) bool { return !s.IsVisible(v, pos) })
}

// Method returns that of a type by its name, or nil.
func (s *Site) Method(t types.Type, name string) *types.Func {
	if t == nil {
		return nil
	}
	obj, _, _ := types.LookupFieldOrMethod(t, true, s.Types, name)
	if fn, ok := obj.(*types.Func); ok {
		return fn.Origin()
	}
	return nil
}

// IsContext reports whether t is context.Context.
func IsContext(t types.Type) bool { return types.TypeString(t, nil) == "context.Context" }
