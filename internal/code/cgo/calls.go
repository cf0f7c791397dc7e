package cgo

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
)

// Calls maps the opening parenthesis of each call in cgo's output to the call
// in the original.
//
// Positions cannot do this: cgo moves a checked call behind its arguments and
// gives it the line of the last one. But it keeps the order in which the calls
// of any one name end.
func Calls(output, original *ast.File) map[token.Pos]*ast.CallExpr {
	written := callsByName(original)
	calls := map[token.Pos]*ast.CallExpr{}
	for name, made := range callsByName(output) {
		if len(made) != len(written[name]) {
			continue
		}
		for i, call := range made {
			calls[call.Lparen] = written[name][i]
		}
	}
	return calls
}

func callsByName(f *ast.File) map[string][]*ast.CallExpr {
	byName := map[string][]*ast.CallExpr{}
	for n := range ast.Preorder(f) {
		if call, ok := n.(*ast.CallExpr); ok {
			if name := calleeName(call.Fun); name != "" {
				byName[name] = append(byName[name], call)
			}
		}
	}
	for _, calls := range byName {
		slices.SortFunc(calls, func(a, b *ast.CallExpr) int { return cmp.Compare(a.Rparen, b.Rparen) })
	}
	return byName
}

func calleeName(fun ast.Expr) string {
	switch fun := ast.Unparen(fun).(type) {
	case *ast.Ident:
		if name := Name(fun.Name); name != "" {
			return "C." + name
		}
		return fun.Name
	case *ast.SelectorExpr:
		if x, ok := fun.X.(*ast.Ident); ok && x.Name == "C" {
			return "C." + fun.Sel.Name
		}
		return fun.Sel.Name
	case *ast.IndexExpr:
		return calleeName(fun.X)
	case *ast.IndexListExpr:
		return calleeName(fun.X)
	}
	return ""
}
