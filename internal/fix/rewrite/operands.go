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

// This file asks whether the text of a release means the same wherever it is evaluated.
// A defer evaluates it early, and a release at an exit late:
//
//	t.current.mu.Lock()
//	t.reset() // t.current.mu is now another lock

// doubtOfOperands asks whether a copy of the release is given what it should be.
func doubtOfOperands(s *site, exits []exit) string {
	if extra := s.release.extra; extra != nil {
		return "the release's argument " + s.Source(extra) + " may not fit every path"
	}
	for _, e := range exits {
		if link := s.changingLink(e.state); link != "" && s.keyed {
			return link + " may be something else by the time of the release"
		}
	}
	return ""
}

// extraArgument returns one of a release that is neither the handle, nor a context, nor an operand of the acquire.
// It may say how the work went, as in pool.Put(conn, broken).
func (s *site) extraArgument(release *ast.CallExpr) ast.Expr {
	for _, arg := range release.Args {
		bare := s.Bare(arg)
		if address := syntax.AddressOf(bare); address != nil {
			bare = address
		}
		isSame := func(e ast.Expr) bool { return e != nil && s.Source(s.Bare(e)) == s.Source(s.Bare(arg)) }
		isHandle := s.Source(bare) == s.name || s.Source(bare) == s.name+s.suffix
		if !isHandle && !isContext(s.ResultType(arg, 0)) && !isSame(s.Receiver(s.call)) && !slices.ContainsFunc(s.call.Args, isSame) {
			return arg
		}
	}
	return nil
}

// changingLink returns the text of something that the release reads, and that a step of a path may have changed, or "".
func (s *site) changingLink(state paths.State) string {
	steps := s.paths.Steps(state[paths.Held])
	for link := range syntax.All[ast.Expr](s.release.operands...) {
		if s.isLoaded(link) && slices.ContainsFunc(steps, func(step ast.Node) bool { return s.mayStore(step, link) }) {
			return s.Source(link)
		}
	}
	return ""
}

// isLoaded reports whether e is a field, element or global whose value, and not just its address, goes into the release.
func (s *site) isLoaded(e ast.Expr) bool {
	v := s.stored(e)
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
func (s *site) stored(e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return s.stored(e.Sel)
	case *ast.IndexExpr:
		return s.stored(e.X)
	}
	if v := s.Var(e); v != nil {
		return v.Origin()
	}
	return nil
}

// mayStore reports whether a step may give a link a new value.
func (s *site) mayStore(step ast.Node, link ast.Expr) bool {
	call, isCall := step.(*ast.CallExpr)
	if !isCall || s.Callee(call).Builtin {
		return s.isStore(step, link)
	}
	callee, v := s.Callee(call), s.stored(link)
	if holding.IsIdle(s.Package, callee) || callee.Op(rules.Release, s.pair) != nil {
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
		} else if s.isDynamic(call) {
			for _, file := range s.Files {
				scope = append(scope, file)
			}
			return s.storesIn(scope, link)
		}
		if s.storesIn(scope, link) {
			return true
		}
	}
	return false
}

// isDynamic reports whether a call can lead to any function of the package.
func (s *site) isDynamic(call *ast.CallExpr) bool {
	callee := s.Callee(call)
	if callee.Func == nil {
		return !callee.Builtin && !s.IsConversion(call) && !syntax.Is[*ast.FuncLit](call.Fun)
	}
	recv := callee.Func.Signature().Recv()
	return recv != nil && types.IsInterface(recv.Type()) && callee.Func.Pkg() == s.Types
}

func (s *site) storesIn(scope []ast.Node, link ast.Expr) bool {
	for n := range syntax.All[ast.Node](scope...) {
		if s.isStore(n, link) {
			return true
		}
	}
	return false
}

// isStore reports whether n itself assigns the field or variable of a link, or one of its elements if the link is one.
func (s *site) isStore(n ast.Node, link ast.Expr) bool {
	isElement := syntax.Is[*ast.IndexExpr](link)
	if call, ok := n.(*ast.CallExpr); ok && isElement && slices.Contains([]string{"clear", "copy", "delete"}, s.Callee(call).Full) {
		return s.stored(call.Args[0]) == s.stored(link)
	}
	return !syntax.Is[*ast.ValueSpec](n) && slices.ContainsFunc(syntax.Assigned(n), func(e ast.Expr) bool {
		return s.stored(e) != nil && s.stored(e) == s.stored(link) && (isElement || !syntax.Is[*ast.IndexExpr](e))
	})
}
