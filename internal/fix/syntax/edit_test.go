package syntax_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/fix/syntax"
)

func TestApply(t *testing.T) {
	edits := []syntax.Edit{{Start: 4, End: 6, Text: "X"}, {Start: 1, End: 1, Text: "("}, {Start: 1, End: 1, Text: "["}}
	if got, err := syntax.Apply("abcdefg", edits); got != "a([bcdXg" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for offset, want := range map[int]int{0: 0, 1: 3, 4: -2, 6: 7} {
		if got := syntax.Shift(offset, edits); got != want {
			t.Errorf("offset %d moves to %d, want %d", offset, got, want)
		}
	}
	if _, err := syntax.Apply("abcdefg", append(edits, syntax.Edit{Start: 5, End: 7})); err == nil {
		t.Error("edits that overlap were applied")
	}
}

func TestEditsKeepCommentsAndLineEndings(t *testing.T) {
	type change func(*syntax.Editor, ast.Stmt) syntax.Edit
	before := func(e *syntax.Editor, stmt ast.Stmt) syntax.Edit { return e.Before(stmt, "x()") }
	after := func(e *syntax.Editor, stmt ast.Stmt) syntax.Edit { return e.After(stmt, "x()") }
	remove := func(e *syntax.Editor, stmt ast.Stmt) syntax.Edit { return e.Remove(stmt) }
	for _, c := range []struct {
		change     change // of the second statement
		body, want string
	}{
		{before, "\ta()\n\t// why\n\tb()\n", "\ta()\n\tx()\n\t// why\n\tb()\n"},
		{before, "\ta() // why\n\tb()\n", "\ta() // why\n\tx()\n\tb()\n"},
		{after, "\ta()\n\tb() // why\n", "\ta()\n\tb() // why\n\tx()\n"},
		{remove, "\ta()\n\n\tb()\n", "\ta()\n"},
		{remove, "\ta(); b(); c()\n", "\ta(); c()\n"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			declare := func(body string) string { return strings.ReplaceAll("func f() {\n"+body+"}\n", "\n", newline) }
			text := "package p" + newline + declare(c.body)
			file, err := parser.ParseFile(token.NewFileSet(), "p.go", text, parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			editor := &syntax.Editor{Text: text, File: file, Base: file.Decls[0].Pos()}
			edit := c.change(editor, syntax.Body(file.Decls[0]).List[1])
			if got, err := syntax.Apply(declare(c.body), []syntax.Edit{edit}); got != declare(c.want) || err != nil {
				t.Errorf("%q: got %q, %v; want %q", c.body, got, err, declare(c.want))
			}
		}
	}
}
