package ignore_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/code/ignore"
	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/report/finding"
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
		{"a space in front", "func f() {\nleak(shown) // pairlint:ignore why\n}", "has no effect"},
		{"a block comment", "func f() {\n/* pairlint:ignore why */\nleak(shown)\n}", "has no effect"},
		{"other spelling", "//Pairlnit-Disable why\nfunc f() {\nleak(shown)\n}", "has no effect"},
		{"a second comment", "func f() {\nleak(shown) //nolint:errcheck //pairlint:ignore why\n}", "has no effect"},
		{"prose", "// pairlint:ignore comments are rare here.\nfunc f() {}", ""},
		{"a remark", "func f() {\nleak(shown) // pairlint ignores nothing\n}", ""},

		{"lint:ignore", "func f() {\n//lint:ignore SA1000,pairlint why\nleak()\nleak(shown)\n}", ""},
		{"lint:ignore for another", "func f() {\n//lint:ignore SA1000 not pairlint\nleak(shown)\n}", ""},
		{"lint:file-ignore", "func f() { leak() }\n\n//lint:file-ignore pairlint why", ""},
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

func TestFirstWord(t *testing.T) {
	for text, want := range map[string]string{
		"double-free it is harmless":     "did you mean double-release?",
		"use_after_free: it is pinned":   "did you mean use-after-release?",
		"[mismatched-free] same heap":    "did you mean wrong-release?",
		"leaks the process exits":        "did you mean leak?",
		"Leak it lasts":                  "did you mean leak?",
		"LEAK it lasts":                  "did you mean leak?",
		"laek it lasts":                  "did you mean leak?",
		"memory-leak it lasts":           "did you mean leak?",
		"lostcancel it lasts":            "did you mean leak?",
		"panic_leak it cannot":           "did you mean panic-leak?",
		"PanicLeak it cannot":            "did you mean panic-leak?",
		"leak,bogus it lasts":            `unknown check "bogus"`,
		"leak, double-close it lasts":    `unknown check "double-close"`,
		"leak/double-release it lasts":   "the checks are",
		"bodyclose it lasts":             "the checks are",
		"long-lived by design":           "",
		"double-checked in review":       "",
		"lock-free, and short":           "",
		"leaked by design":               "",
		"Leak is intended":               "",
		"weak reference":                 "",
		"goleak covers it":               "",
		"released by the caller":         "",
		"https://example.com/fd/leak is": "",
	} {
		src := load(t, "package p\nfunc f() {\nleak() //pairlint:ignore "+text+"\n}")
		set := ignore.Collect(src, true)
		silenced := set.Silences(&finding.Finding{Check: finding.Leak, Pos: leaks(src)[0].Pos()})
		got := ""
		for _, problem := range set.Problems(func(token.Pos, string) bool { return false }) {
			got += problem.Message
		}
		if silenced != (want == "") || silenced != (got == "") || !strings.Contains(got, want) {
			t.Errorf("%s: silenced is %t and the problem is %q, want %q", text, silenced, got, want)
		}
	}
}

func TestReasonAboutLeaksSilencesOnlyLeaks(t *testing.T) {
	src := load(t, "package p\nfunc f() {\nleak() //pairlint:ignore leaks on purpose\n}")
	if ignore.Collect(src, true).Silences(&finding.Finding{Check: finding.DoubleRelease, Pos: leaks(src)[0].Pos()}) {
		t.Error("it silences a double release")
	}
}

func TestPeers(t *testing.T) {
	for _, test := range []struct {
		code, check, pair string
		silenced          bool
	}{
		{"leak() //nolint:bodyclose // why", finding.Leak, "http.body", true},
		{"leak() //nolint:errcheck, SQLCloseCheck", finding.PanicLeak, "pgx.rows", true},
		{"//nolint:govet\nif x {\nleak()\n}", finding.Leak, "context.cancel", true},
		{"//lint:ignore spancheck why\nleak()", finding.Leak, "otel.span", true},
		{"leak().\nDo() //nolint:bodyclose", finding.Leak, "http.body", true},

		{"leak()\nother() //nolint:bodyclose", finding.Leak, "http.body", false},
		{"leak() //nolint:bodyclose", finding.Leak, "os.file", false},
		{"leak() //nolint:bodyclose", finding.UseAfterRelease, "http.body", false},
		{"leak() //nolint:sqlclosecheck", finding.Leak, "sql.tx", false},
		{"leak() //nolint:rowserrcheck", finding.Leak, "sql.rows", false},
		// golangci-lint must see this one, or it calls the comment unused.
		{"leak() //nolint:bodyclose,pairlint", finding.Leak, "http.body", false},
	} {
		src := load(t, "package p\nfunc f() {\n"+test.code+"\n}")
		f := &finding.Finding{Check: test.check, Pair: test.pair, Pos: leaks(src)[0].Pos()}
		if got := ignore.Collect(src, false).Silences(f); got != test.silenced {
			t.Errorf("%q: %s of %s: silenced is %t", test.code, test.check, test.pair, got)
		}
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
		if call, ok := n.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "leak" {
			calls = append(calls, call)
		}
	}
	return calls
}
