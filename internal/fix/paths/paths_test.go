package paths_test

import (
	"go/ast"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/fix/fixtest"
	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

var names = map[paths.Standing]string{paths.Before: "before", paths.Failed: "failed", paths.Held: "held", paths.Gone: "gone"}

// In each function, want has the standings at the call of here, and the condition that tells Held from the others.
func TestStandings(t *testing.T) {
	const open, checked = "h, err := open(); ", "h, err := open(); if err != nil { return }; "
	for _, c := range []struct{ body, want string }{
		{open + "here()", "failed held: err == nil"},
		{checked + "here()", "held: "},
		{open + "if err != nil || p { here() }", "failed held: err == nil"},
		{open + "if !(err == nil && p) { return }; here()", "held: "},
		{open + "switch { case err != nil: return }; here()", "held: "},
		{open + "switch err { case nil: here() }", "held: "},
		{open + "if err == errEnd { here() }", "failed"},
		{open + "err = step(); if err != nil { return }; here()", "failed held"},
		{open + "other := err; if other != nil { return }; here()", "held: "},
		{open + "set := func() { err = nil }; set(); if err != nil { return }; here()", "failed held"},
		{open + "if err != nil { panic(err) }; here()", "held: "},
		{checked + "if p { h.Close() }; if !p { here() }", "held gone"},
		{checked + "if false { h.Close() }; here()", "held gone"},
		{checked + "if p { h.Close(); return }; here()", "held: "},
		{checked + "for p { here(); h.Close() }", "held gone"},
		{checked + "for { if p { h.Close(); break }; return }; here()", "gone"},
		{checked + "switch { case p: h.Close(); fallthrough; default: here() }", "held gone"},
		{checked + "if p { h.Close(); goto end }; return; end: here()", "gone"},
		{"if p { " + checked + "_ = h }; here()", "before held"},
	} {
		tree := fixtest.Function(t, "var h *H; var err error; _, _ = h, err; "+strings.ReplaceAll(c.body, "h, err :=", "h, err ="))
		q := paths.Query{Tree: tree, Function: tree.Decl, Ends: map[ast.Node]paths.End{}, Outcomes: []paths.Outcome{
			{Standing: paths.Held, Results: map[int]summary.Range{1: summary.Exactly(0)}},
			{Standing: paths.Failed, Results: map[int]summary.Range{1: summary.NonZero()}},
		}}
		var here ast.Stmt
		for call := range syntax.All[*ast.CallExpr](tree.Decl) {
			switch tree.Callee(call).Name {
			case "open":
				q.Acquire = call
			case "Close":
				q.Ends[call] = paths.End{}
			case "here":
				here = tree.StatementOf(call)
			}
		}
		state := paths.Find(q).Before[here]
		var standings []string
		for standing, facts := range state {
			if facts != nil {
				standings = append(standings, names[paths.Standing(standing)])
			}
		}
		got := strings.Join(standings, " ")
		if condition, ok := paths.Condition(tree, state, here.Pos()); ok {
			got += ": " + condition
		}
		if got != c.want {
			t.Errorf("%s\ngot %q, want %q", c.body, got, c.want)
		}
	}
}
