package survey

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/rules"
)

// A Body is what the text of a function shows it to do, its literals included.
type Body struct {
	Calls []string `json:",omitempty"` // the functions that it names in calls
	// Acts says that it changes more than its own variables, makes an object, or calls a function value.
	Acts bool `json:",omitempty"`
}

func readBody(info *types.Info, decl *ast.FuncDecl) Body {
	var b Body
	isOwn := func(e ast.Expr) bool {
		id, ok := e.(*ast.Ident)
		if !ok {
			return false
		}
		obj := info.ObjectOf(id)
		return obj == nil || obj.Pkg() == nil || obj.Parent() != obj.Pkg().Scope()
	}
	for n := range ast.Preorder(decl.Body) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if fn, ok := callee(info, n); ok {
				b.Calls = append(b.Calls, fn.name)
			} else {
				b.Acts = b.Acts || !onlyComputes(info, n)
			}
		case *ast.AssignStmt:
			b.Acts = b.Acts || slices.ContainsFunc(n.Lhs, func(e ast.Expr) bool { return !isOwn(e) })
		case *ast.IncDecStmt:
			b.Acts = b.Acts || !isOwn(n.X)
		case *ast.UnaryExpr:
			b.Acts = b.Acts || n.Op == token.ARROW || n.Op == token.AND && isOwn(n.X)
		case *ast.CompositeLit, *ast.SendStmt, *ast.GoStmt:
			b.Acts = true
		}
	}
	slices.Sort(b.Calls)
	b.Calls = slices.Compact(b.Calls)
	return b
}

// onlyComputes reports whether a call is a conversion, or of a built-in function that only measures.
func onlyComputes(info *types.Info, call *ast.CallExpr) bool {
	fun := info.Types[call.Fun]
	measures := slices.Contains([]string{"len", "cap", "min", "max"}, types.ExprString(call.Fun))
	return fun.IsType() || fun.IsBuiltin() && measures
}

// reach returns fn and all that it can call, as far as the surveyed packages show.
func (s *Survey) reach(fn string) []string {
	all, seen := []string{fn}, map[string]bool{fn: true}
	for i := 0; i < len(all); i++ {
		for _, next := range s.Bodies[all[i]].Calls {
			if !seen[next] {
				seen[next], all = true, append(all, next)
			}
		}
	}
	return all
}

// effectOf returns the greatest effect that the rules give any of the functions.
func (s *Survey) effectOf(functions []string) rules.Effect {
	var effect rules.Effect
	for _, fn := range functions {
		if own := s.Called[fn].Effect; own != rules.Detaches {
			effect = max(effect, own)
		}
	}
	return effect
}
