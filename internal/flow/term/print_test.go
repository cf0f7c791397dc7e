package term_test

import (
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

func TestString(t *testing.T) {
	w, a, b := newWorld(), param(0), param(1)
	fn := flowtest.New(t, `func use() { NewRef().Release() }`).Func("use")
	made := newTable().Symbol(1)
	made.Origin = flowtest.Instrs[*ssa.Call](fn)[0]
	entries := []term.Entry{{Step: w.field("f"), Value: a}, {Step: term.ElementStep, Index: w.Constant(2), Value: b}}
	for _, test := range []struct {
		term *term.Term
		want string
	}{
		{nil, "nil"},
		{w.load(w.load(a, "conn"), "mu"), "arg0.conn.mu"},
		{w.address(w.address(a, "in"), "mu"), "&arg0.in.mu"},
		{a.Derive(term.Deref, term.DerefStep, nil, 0), "*arg0"},
		{element(a, b), "&arg0[arg1]"},
		{w.Global("x"), "&x"},
		{w.Global("x").Derive(term.Deref, term.DerefStep, nil, 0), "x"},
		{w.address(w.Global("x"), "f"), "&x.f"},
		{w.LengthOf(b), "len(arg1)"},
		{w.Not(made), "t0 == 0"},
		{newTable().Symbol(0xabc), "?abc"},
		{box(&term.Term{Kind: term.View, Base: a}), "any(arg0[:])"},
		{w.Pack([]*term.Term{a, b}), "(arg0, arg1)"},
		{&term.Term{Kind: term.Closure, Fn: fn, Parts: []*term.Term{a}}, "use{arg0}"},
		{&term.Term{Kind: term.Aggregate, Base: w.Constant(0), Entries: entries}, "{.f: arg0, [2]: arg1}"},
		{a.Derive(term.HasType, &summary.Step{Name: "io.Closer"}, nil, 0), "arg0.(io.Closer)"},
		{term.Signalled(a), "signalled(arg0)"},
	} {
		if got := test.term.String(); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

func TestStringIsBounded(t *testing.T) {
	w := newWorld()
	boxed := &term.Term{Kind: term.Box}
	boxed.Base = boxed
	address := &term.Term{Kind: term.FieldAddr, Step: w.field("next")}
	address.Base = address
	tree := param(0)
	for range 60 {
		tree = w.Pack([]*term.Term{tree, tree})
	}
	wide := &term.Term{Kind: term.Aggregate, Base: w.Constant(0)}
	for i := range int64(1000) {
		wide.Entries = append(wide.Entries, term.Entry{Step: term.ElementStep, Index: w.Constant(i), Value: wide.Base})
	}
	for _, huge := range []*term.Term{boxed, address, tree, wide} {
		if got := huge.String(); len(got) > 300 || !strings.Contains(got, "...") {
			t.Errorf("got %d bytes, want a few with a gap: %.300s", len(got), got)
		}
	}
}
