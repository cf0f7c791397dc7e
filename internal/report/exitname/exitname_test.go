package exitname_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/report/exitname"
)

// nameIn returns the name of the statement that follows the comment /**/ in a function's body.
func nameIn(t *testing.T, body string) exitname.Name {
	t.Helper()
	code := "package p\nfunc f() {\n" + body + "\n}"
	file, err := parser.ParseFile(token.NewFileSet(), "", code, 0)
	if err != nil {
		t.Fatal(err)
	}
	index := exitname.NewIndex(file.Decls[0].(*ast.FuncDecl).Body)
	return index.Statement(file.FileStart + token.Pos(strings.Index(code, "/**/")+len("/**/")))
}

// Baselines store names, so they may not change.
func TestNamesAreFixed(t *testing.T) {
	got := nameIn(t, "info, err := f.Stat()\nif err != nil { /**/return 0, err }")
	if want := (exitname.Name{Full: "return if Stat() != nil #8f88.6711", Key: "return if Stat() != nil "}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEdits(t *testing.T) {
	const (
		one   = "err := w.Write(a)\nif err != nil { /**/return err }"
		other = "\nif err := w.Write(b); err != nil { return err }"
	)
	for _, test := range []struct {
		name, before, after string
		same                bool
	}{
		{"layout", one + other, "err := w.Write(\na, // why\n)\n\nif (err != nil) {\n/**/return err\n}" + other, true},
		{"results", one + other, "err := w.Write(a)\nif err != nil { log(); /**/return wrap(err) }" + other, true},
		{"names and arguments", one, "if e := out.Write(ctx, a); e != nil { /**/return e }", true},
		{"a twin is added", one, other + "\n" + one, true},
		{"an outer condition", one + other, "if x {\n" + one + "\n}" + other, true},
		{"if to switch", "if n == 1 { /**/return }\nif n == 2 { return }", "switch n { case 1: /**/return; case 2: return }", true},
		{"a literal is added", "/**/return 1", "g(func() int { return 0 })\n/**/return 2", true},

		{"another call", one, "err := w.Flush()\nif err != nil { /**/return err }", false},
		{"the twin", one, "if err := w.Write(a); err != nil { return err }\nif err := w.Write(b); err != nil { /**/return err }", false},
		{"another flag", "if early { /**/return }", "if early { return }\nif late { /**/return }", false},
		{"another flag in its place", "if early { /**/return }", "if late { /**/return }", false},
		{"another bound", "if n > 9 { /**/return }", "if n > 0 { /**/return }", false},
		{"another case", "if a { if x { /**/return } }", "if a { if x { return } }\nif b { if x { /**/return } }", false},
		{"the other branch", "if a { /**/return }", "if a { g() } else { /**/return }", false},
	} {
		before, after := nameIn(t, test.before), nameIn(t, test.after)
		if same := slices.Contains(exitname.Stems(before.Full), after.Key); same != test.same {
			t.Errorf("%s: %q and %q are the same: %t", test.name, before, after, same)
		}
	}
}
