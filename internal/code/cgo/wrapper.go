package cgo

import "go/ast"

// IsWrapper reports whether cgo wrote a literal to check the pointers that a call
// passes. Such a one starts by giving an argument a name of cgo's own.
func IsWrapper(literal *ast.FuncLit) bool {
	if len(literal.Body.List) == 0 {
		return false
	}
	for n := range ast.Preorder(literal.Body.List[0]) {
		if id, ok := n.(*ast.Ident); ok {
			return IsGlue(id.Name)
		}
	}
	return false
}
