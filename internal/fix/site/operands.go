package site

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/holding"
	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// ChangingLink returns the text of something that the release reads, and that a step of a path may have changed, or "".
func (s *Site) ChangingLink(state paths.State) string {
	steps := s.Paths.Steps(state[paths.Held])
	for link := range syntax.All[ast.Expr](s.Release.Operands...) {
		if isLoaded(s, link) && slices.ContainsFunc(steps, func(step ast.Node) bool { return mayStore(s, step, link) }) {
			return s.Source(link)
		}
	}
	return ""
}

// isLoaded reports whether e is a field, element or global whose value, and not just its address, goes into the release.
func isLoaded(s *Site, e ast.Expr) bool {
	v := stored(s, e)
	if !syntax.Is[*ast.IndexExpr](e) && (v == nil || syntax.Is[*ast.Ident](e) && v.Kind() != types.PackageVar) {
		return false
	}
	switch s.Info.TypeOf(e).Underlying().(type) {
	case *types.Struct, *types.Array, *types.Signature:
		return false
	}
	return true
}

// stored returns the field or variable that e selects, or whose element it is.
func stored(s *Site, e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return stored(s, e.Sel)
	case *ast.IndexExpr:
		return stored(s, e.X)
	}
	if v := s.Var(e); v != nil {
		return v.Origin()
	}
	return nil
}

// mayStore reports whether a step may give a link a new value.
func mayStore(s *Site, step ast.Node, link ast.Expr) bool {
	call, isCall := step.(*ast.CallExpr)
	if !isCall || s.Callee(call).Builtin {
		return isStore(s, step, link)
	}
	callee, v := s.Callee(call), stored(s, link)
	if holding.IsIdle(s.Package, callee) || callee.Op(rules.Release, s.Pair) != nil {
		return false
	}
	// Another package can set what is exported or is an element, if it is given what has that.
	isOpen := v == nil || v.Exported() || syntax.Is[*ast.IndexExpr](link)
	isGiven := slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		return s.Root(arg) == s.Root(link) && syntax.IsNilable(s.ResultType(arg, 0)) && len(s.Source(arg)) < len(s.Source(link))
	})
	if isOpen && isGiven && !callee.C && (callee.Func == nil || !s.Standard(callee.Func.Pkg())) {
		return true
	}
	for call := range s.Reached(call) {
		callee := s.Callee(call)
		var scope []ast.Node
		if decl := s.Declaration(callee.Func); decl != nil {
			scope = append(scope, decl)
		} else if isDynamic(s, call) {
			for _, file := range s.Files {
				scope = append(scope, file)
			}
			return storesIn(s, scope, link)
		}
		if storesIn(s, scope, link) {
			return true
		}
	}
	return false
}

// isDynamic reports whether a call can lead to any function of the package.
func isDynamic(s *Site, call *ast.CallExpr) bool {
	callee := s.Callee(call)
	if callee.Func == nil {
		return !callee.Builtin && !s.IsConversion(call) && !syntax.Is[*ast.FuncLit](call.Fun)
	}
	recv := callee.Func.Signature().Recv()
	return recv != nil && types.IsInterface(recv.Type()) && callee.Func.Pkg() == s.Types
}

func storesIn(s *Site, scope []ast.Node, link ast.Expr) bool {
	for n := range syntax.All[ast.Node](scope...) {
		if isStore(s, n, link) {
			return true
		}
	}
	return false
}

// isStore reports whether n itself assigns the field or variable of a link, or one of its elements if the link is one.
func isStore(s *Site, n ast.Node, link ast.Expr) bool {
	isElement := syntax.Is[*ast.IndexExpr](link)
	if call, ok := n.(*ast.CallExpr); ok && isElement && slices.Contains([]string{"clear", "copy", "delete"}, s.Callee(call).Full) {
		return stored(s, call.Args[0]) == stored(s, link)
	}
	return !syntax.Is[*ast.ValueSpec](n) && slices.ContainsFunc(syntax.Assigned(n), func(e ast.Expr) bool {
		return stored(s, e) != nil && stored(s, e) == stored(s, link) && (isElement || !syntax.Is[*ast.IndexExpr](e))
	})
}
