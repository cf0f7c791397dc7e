package explain

import (
	"go/ast"

	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/rules"
)

// Operand returns the part of the acquire's call where the handle is, and the
// field selections, such as ".Body", that lead to it from there.
func Operand(o verdict.Obligation, call *ast.CallExpr) (rules.Selector, string) {
	return selectorOf(o, call)
}
