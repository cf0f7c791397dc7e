package explain

import (
	"go/ast"

	"github.com/pairlint/pairlint/internal/flow"
	"github.com/pairlint/pairlint/rules"
)

// Operand returns the part of the acquire's call where the handle is, and the
// field selections, such as ".Body", that lead to it from there.
func Operand(o flow.Obligation, call *ast.CallExpr) (rules.Selector, string) {
	return selectorOf(o, call)
}

// Release returns the name of the release that a finding asks for, as a rule or a summary spells it, or "".
func Release(o flow.Obligation) string {
	if o.Release != "" || len(o.Pair.Releases) == 0 {
		return o.Release
	}
	return closestRelease(o)
}
