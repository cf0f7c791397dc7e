package ignore_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/finding"
	"github.com/pairlint/pairlint/internal/ignore"
	"github.com/pairlint/pairlint/internal/source"
)

// Each call of leak is a finding. Those whose argument is "shown" must stay.
func TestComments(t *testing.T) {
	for _, test := range []struct{ name, code, problem string }{
		{"same line", "func f() {\nleak() //pairlint:ignore why\nleak(shown)\n}", ""},
		{"line above", "func f() {\n//pairlint:ignore leak why\nleak()\nleak(shown)\n}", ""},
		{"reason of two lines", "func f() {\n//pairlint:ignore why,\n// at length\nleak()\n}", ""},
		{"after a brace", "func f() {\nif x { //pairlint:ignore why\nleak(shown)\n}\n}", "silences no finding"},
		{"first line of a function", "func f() { //pairlint:ignore why\n\nleak()\n}", ""},
		{"not a whole block", "func f() {\n//pairlint:ignore why\nif x {\nleak(shown)\n}\n}", "silences no finding"},
		{"function", "// f is.\n//\n//pairlint:ignore leak why\nfunc f() {\nleak()\nleak()\n}\nfunc g() { leak(shown) }", ""},
		{"several checks", "func f() {\nleak() //pairlint:ignore panic-leak, leak why\n}", ""},
		{"brackets", "func f() {\nleak() //pairlint:ignore [panic-leak,leak] why\n}", ""},
		{"reason like a check", "func f() {\nleak() //pairlint:ignore leaks on purpose\n}", ""},
		{"other check", "func f() {\nleak(shown) //pairlint:ignore wrong-release why\n}", "silences no wrong-release finding"},
		{"dormant check", "func f() {\n//pairlint:ignore double-release why\nx()\n}", ""},
		{"no reason", "func f() {\nleak(shown) //pairlint:ignore leak\n}", "needs a reason"},
		{"only another comment", "func f() {\nleak(shown) //pairlint:ignore // note\n}", "needs a reason"},
		{"misspelt check", "func f() {\nleak(shown) //pairlint:ignore panic-laek why\n}", "did you mean panic-leak?"},
		{"line directive", "//line gram.y:40\nfunc f() {\nleak() //pairlint:ignore why\n//line gram.y:41\nleak(shown)\n}", ""},

		{"nolint", "func f() {\nleak() //nolint\nleak(shown)\n}", ""},
		{"nolint in a list", "func f() {\nleak() //nolint:errcheck, pairlint // why\n}", ""},
		{"nolint for another", "func f() {\nleak(shown) //nolint:errcheck // not pairlint\n}", ""},
		{"nolintlint", "func f() {\nleak(shown) //nolintlint\n}", ""},
		{"nolint on a block", "func f() {\n//nolint:all\nif x {\nleak()\n}\nleak(shown)\n}", ""},
		{"nolint on a function", "//nolint:pairlint\nfunc f() {\n\nleak()\n}\nfunc g() { leak(shown) }", ""},
		{"unused nolint", "func f() {} //nolint:pairlint", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			src := load(t, "package p\n"+test.code)
			set := ignore.Collect(src, true)
			for _, call := range leaks(src) {
				if got, want := set.Silences(&finding.Finding{Check: finding.Leak, Pos: call.Pos()}), len(call.Args) == 0; got != want {
					t.Errorf("%s: silenced is %t", src.Fset.Position(call.Pos()), got)
				}
			}
			problems := set.Problems(func(_ token.Pos, check string) bool { return check == finding.DoubleRelease })
			if test.problem == "" && len(problems) > 0 || test.problem != "" && (len(problems) != 1 || !strings.Contains(problems[0].Message, test.problem)) {
				t.Errorf("problems are %+v, want %q", problems, test.problem)
			}
		})
	}
}

func TestNolintOnFile(t *testing.T) {
	src := load(t, "//nolint:pairlint\npackage p\n\nfunc f() { leak() }")
	f := &finding.Finding{Check: finding.Leak, Pos: leaks(src)[0].Pos()}
	got := []bool{ignore.Collect(src, true).Silences(f), ignore.Collect(src, false).Silences(f)}
	if want := []bool{true, false}; !slices.Equal(got, want) {
		t.Errorf("silenced with and without nolint is %v, want %v", got, want)
	}
}

func load(t *testing.T, code string) *source.Package {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", code, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	src, err := source.Load(fset, []*ast.File{file})
	if err != nil {
		t.Fatal(err)
	}
	return src
}

func leaks(src *source.Package) (calls []*ast.CallExpr) {
	for n := range ast.Preorder(src.Files[0].Original) {
		if call, ok := n.(*ast.CallExpr); ok && call.Fun.(*ast.Ident).Name == "leak" {
			calls = append(calls, call)
		}
	}
	return calls
}
