package holding_test

import (
	"go/ast"
	"go/types"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/fix/fixtest"
	"github.com/pairlint/pairlint/internal/fix/holding"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

func TestWhereTheHandleGoes(t *testing.T) {
	const helpers = `
		func look(h *H) int { return h.n }
		func same(h *H) *H { return h }
		func store(h *H) { global = h }
		func lend(h *H) { unknown(h) }
		func drop(h *H) { h.Close() }
		func ping(h *H) { pong(h) }
		func pong(h *H) { ping(h) }`
	for _, c := range []struct{ body, want string }{
		{"look(h)", ""},
		{"count = h.n + look(h)", ""},
		{"box := &Box{}; box.h = h; look(box.h)", ""},
		{"func() { look(h) }()", ""},
		{"drop(same(h))", "release"},
		{"box := Box{h}; box.h.Close()", "release"},
		{"func(x *H) { x.Close() }(h)", "release"},
		{"unknown(h)", "loan to unknown"},
		{"unknown(func() { look(h) })", "loan to unknown"},
		{"unknown(&h.n)", "loan to unknown"},
		{"for _, x := range []*H{h} { unknown(x) }", "loan to unknown"},
		{"switch x := any(h).(type) { case *H: unknown(x) }", "loan to unknown"},
		{"lend(h)", "loan to lend"},
		{"store(h)", "sure loan to store"},
		{"ping(h)", "loan to ping"},
		{"box := boxes[0]; box.h = h", "sure loan to box.h"},
		{"global = h; h.Close()", "release, sure loan to global"},
		{"global = same(h)", "departure"},
		{"boxes[0].h = h", "departure"},
		{"go look(h)", "departure"},
		{"make(chan any) <- []*H{h}", "departure"},
	} {
		tree := fixtest.Function(t, "h, _ := open(); "+c.body, helpers)
		var start holding.Start
		for start.Acquire = range syntax.All[*ast.CallExpr](tree.Decl) {
			break
		}
		start.Operand = tree.Assignees(start.Acquire)[0]
		start.Vars = map[*types.Var]holding.Grade{tree.Var(start.Operand): holding.Itself}
		m := holding.Find(tree, tree.Decl, holding.Handle{
			Pair: new(rules.Pair), Type: tree.Info.TypeOf(start.Operand), Release: ".Close", Memory: true,
			Varies: func(types.Object) bool { return false },
		}, start)

		var got []string
		for range m.Releases {
			got = append(got, "release")
		}
		for range m.Departures {
			got = append(got, "departure")
		}
		for _, loan := range m.Loans {
			got = append(got, map[bool]string{true: "sure "}[loan.Seen]+"loan to "+loan.To)
		}
		if got := strings.Join(got, ", "); got != c.want {
			t.Errorf("%s\ngot %q, want %q", c.body, got, c.want)
		}
	}
}
