package syntax_test

import (
	"go/ast"
	"go/types"
	"testing"

	"github.com/pairlint/pairlint/internal/fix/fixtest"
	"github.com/pairlint/pairlint/internal/fix/syntax"
)

func TestWhatIsDeferred(t *testing.T) {
	for body, want := range map[string]bool{
		"defer here()":                     true,
		"defer func() { here() }()":        true,
		"defer unknown(func() { here() })": false, // an argument
		"func() { defer here() }()":        false, // by another function
	} {
		tree := fixtest.Function(t, body)
		got := false
		for call := range syntax.All[*ast.CallExpr](tree.Decl) {
			got = got || tree.Callee(call).Name == "here" && tree.DeferOf(call, tree.Decl) != nil
		}
		if got != want {
			t.Errorf("%s: got %v", body, got)
		}
	}
}

func TestRootsAndPlainExpressions(t *testing.T) {
	for _, c := range []struct {
		expr, root string
		plain      bool
	}{
		{"&boxes[count].h.n", "boxes", true},
		{"(*H)((global))", "global", true},
		{"boxes[len(boxes)-1]", "boxes", false},
		{"step()", "", false},
		{"<-chan int(nil)", "", false},
	} {
		tree := fixtest.Function(t, "_ = "+c.expr)
		_, right := syntax.Assignment(syntax.Body(tree.Decl).List[0])
		root := ""
		if v := tree.Root(right[0]); v != nil {
			root = v.Name()
		}
		if plain := tree.IsPlain(right[0]); root != c.root || plain != c.plain {
			t.Errorf("%s: root %q, plain %v", types.ExprString(right[0]), root, plain)
		}
	}
}
