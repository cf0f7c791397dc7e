package term_test

import (
	exact "go/constant"
	"go/token"
	"go/types"
	"slices"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// A world makes the terms of one run.
type world struct {
	*term.Table
	steps map[string]*summary.Step
}

func newWorld() *world { return &world{newTable(), map[string]*summary.Step{}} }

// field returns the step to a field, which is embedded if its name is exported.
func (w *world) field(name string) *summary.Step {
	if w.steps[name] == nil {
		v := types.NewField(token.NoPos, nil, name, types.NewPointer(types.Typ[types.Int]), token.IsExported(name))
		w.steps[name] = new(summary.FieldStep(v))
	}
	return w.steps[name]
}

// load returns pointer.name.
func (w *world) load(pointer *term.Term, name string) *term.Term {
	return pointer.Derive(term.Deref, term.DerefStep, nil, 0).Derive(term.Field, w.field(name), nil, 0)
}

// address returns &pointer.name.
func (w *world) address(pointer *term.Term, name string) *term.Term {
	return term.AddressOf(pointer, w.field(name), nil)
}

func param(i int) *term.Term {
	t := newTable().Symbol(uint64(100 + i))
	t.Place = &summary.Place{Root: summary.Param, Index: i}
	return t
}

func local(shape uint64) *term.Term {
	t := newTable().Symbol(shape)
	t.Local = true
	return t
}

func box(t *term.Term) *term.Term { return &term.Term{Kind: term.Box, Base: t} }

func element(slice, index *term.Term) *term.Term {
	return term.AddressOf(slice, term.ElementStep, index)
}

func TestPathIsDerivedOnce(t *testing.T) {
	w, s := newWorld(), param(0)
	mu := w.address(w.load(s, "conn"), "mu")
	if again := w.address(w.load(s, "conn"), "mu"); again != mu {
		t.Errorf("%v was made twice", mu)
	}
	if mu == w.address(w.load(s, "peer"), "mu") || mu == w.address(w.load(param(0), "conn"), "mu") {
		t.Errorf("%v stands for another path too", mu)
	}
	if !mu.DerivesFrom(s) || s.DerivesFrom(mu) {
		t.Errorf("%v should derive from %v, and not the other way round", mu, s)
	}
	if mu.Root != s || mu.Depth != 2 {
		t.Errorf("%v has root %v and depth %d, want %v and 2", mu, mu.Root, mu.Depth, s)
	}
}

func TestStepFromFactIsTheSameField(t *testing.T) {
	w, s := newWorld(), param(0)
	byName := term.AddressOf(s, &summary.Step{Kind: summary.Field, Name: "mu"}, nil)
	if w.address(s, "mu") != byName {
		t.Fatal("a step with only a name leads to another term")
	}
	if byName.Step.Var() == nil {
		t.Error("the term has not learnt its field")
	}
}

func TestShapeIgnoresIndices(t *testing.T) {
	w, xs := newWorld(), param(0)
	a, b := element(xs, w.Constant(1)), element(xs, w.AnyIndex())
	if a == b || a.Shape != b.Shape || !term.Alike(a, b) {
		t.Errorf("%v and %v should be different terms that are alike", a, b)
	}
	if other := element(param(1), w.Constant(1)); term.Alike(a, other) {
		t.Errorf("%v is like %v", a, other)
	}
}

func TestWalkAlongListConverges(t *testing.T) {
	w := newWorld()
	shapes := map[uint64]bool{}
	node := param(0)
	for range 100 {
		node = w.load(node, "next")
		shapes[node.Shape] = true
	}
	if len(shapes) > 4 || node.Rooted() {
		t.Errorf("the walk made %d shapes, and ends at %v", len(shapes), node)
	}
}

func TestIdentity(t *testing.T) {
	w, p := newWorld(), param(0)
	for _, same := range []*term.Term{
		p, box(p), {Kind: term.View, Base: p}, {Kind: term.Aggregate, Base: p},
		w.address(p, "Embedded"), element(p, w.Constant(0)), box(w.address(p, "Embedded")),
	} {
		if got := same.Identity(); got != p {
			t.Errorf("the identity of %v is %v, want %v", same, got, p)
		}
	}
	for _, other := range []*term.Term{
		w.address(p, "named"), element(p, w.Constant(1)), w.load(p, "Embedded"),
		{Kind: term.Wrap, Base: p}, {Kind: term.Aggregate, Base: w.Constant(0)},
	} {
		if got := other.Identity(); got != other {
			t.Errorf("the identity of %v is %v, want itself", other, got)
		}
	}
}

func TestToPlace(t *testing.T) {
	w, p := newWorld(), param(1)
	for _, test := range []struct {
		term *term.Term
		want string // empty if it has none
	}{
		{box(p), "arg1"},
		{w.load(p, "conn"), "arg1^.conn"},
		{w.address(w.load(p, "conn"), "mu"), "&arg1^.conn^.mu"},
		{w.address(w.address(p, "in"), "mu"), "&arg1^.in.mu"},
		{element(p, w.Constant(3)), "&arg1^[]"},
		{w.load(w.Global("p.pool"), "free"), "p.pool^.free"},
		{w.load(local(1), "conn"), ""},
		{w.LengthOf(p), ""},
		{w.Constant(1), ""},
	} {
		got := ""
		if place, ok := test.term.ToPlace(); ok {
			got = place.String()
		}
		if got != test.want {
			t.Errorf("the place of %v is %q, want %q", test.term, got, test.want)
		}
	}
}

func TestAddressOfPathUndoesLoad(t *testing.T) {
	w, p := newWorld(), param(0)
	if address, name := term.AddressOfPath(w.load(p, "open")); address != w.address(p, "open") || name != "open" {
		t.Errorf("got %v and %q, want &arg0.open and open", address, name)
	}
	if address, _ := term.AddressOfPath(p); address != nil {
		t.Errorf("a parameter was loaded from %v", address)
	}
}

func TestAreOtherParts(t *testing.T) {
	w, p := newWorld(), param(0)
	lock := func(owner *term.Term) *term.Term { return w.address(owner, "mu") }
	in := lock(w.address(p, "in"))
	if out := lock(w.address(p, "out")); !term.AreOtherParts(in, out) {
		t.Errorf("%v may be %v", in, out)
	}
	for _, pair := range [][2]*term.Term{
		{in, in},
		{in, lock(w.load(p, "out"))},
		{lock(element(p, w.AnyIndex())), lock(element(p, w.AnyIndex()))},
	} {
		if term.AreOtherParts(pair[0], pair[1]) {
			t.Errorf("%v cannot be %v", pair[0], pair[1])
		}
	}
}

func TestCompare(t *testing.T) {
	w, a, b := newWorld(), param(0), param(1)
	for _, test := range []struct {
		x    *term.Term
		op   token.Token
		y    *term.Term
		want string
	}{
		{w.Constant(2), token.LSS, w.Constant(3), "1"},
		{w.Constant(2), token.LSS, a, "arg0 > 2"},
		{a, token.EQL, a, "1"},
		{a, token.LSS, a, "0"},
		{a, token.GEQ, a, "1"},
		{b, token.EQL, a, "arg0 == arg1"},
		{a, token.GTR, b, "arg1 < arg0"},
		{a, token.GEQ, b, "(arg0 < arg1) == 0"},
		{box(a), token.EQL, box(b), "arg0 == arg1"},
		{local(1), token.EQL, a, "0"},
		{local(1), token.NEQ, local(1), "1"},
		{local(1), token.EQL, newTable().Symbol(2), "?1 == ?2"},
	} {
		if got := w.Compare(test.op, test.x, test.y).String(); got != test.want {
			t.Errorf("%v %v %v is %s, want %s", test.x, test.op, test.y, got, test.want)
		}
	}
	if less := w.Compare(token.LSS, a, b); w.Compare(token.GTR, b, a) != less || w.Compare(token.GEQ, a, b).Tested() != less {
		t.Error("the forms of one comparison do not share a term")
	}
}

func TestLiteral(t *testing.T) {
	w := newWorld()
	text := func(s string) *term.Term {
		return w.Literal(ssa.NewConst(exact.MakeString(s), types.Typ[types.String]))
	}
	if !text("").IsZero() || !w.Literal(ssa.NewConst(nil, types.NewPointer(types.Typ[types.Int]))).IsZero() {
		t.Error("the empty string and nil are not both 0")
	}
	if abc := text("abc"); abc != text("abc") || abc == text("abd") || w.LengthOf(abc) != w.Constant(3) {
		t.Errorf("%v is not the one constant for its text, of length 3", abc)
	}
	half := ssa.NewConst(exact.MakeFloat64(0.5), types.Typ[types.Float64])
	if first := w.Opaque(half); w.Opaque(half) != first || w.Literal(half).Kind != term.Symbol {
		t.Error("a float should be a symbol, and the same one each time from Opaque")
	}
}

func TestOneOf(t *testing.T) {
	w, a, b, c := newWorld(), param(0), param(1), param(2)
	both := w.OneOf([]*term.Term{a, b})
	for _, test := range []struct {
		candidates []*term.Term
		want       string
	}{
		{[]*term.Term{a}, "arg0"},
		{[]*term.Term{a, b, a}, "oneof(arg0, arg1)"},
		{[]*term.Term{both, c}, "oneof(arg0, arg1, arg2)"},
		{[]*term.Term{w.Constant(0), a, w.LengthOf(b), newTable().Symbol(1)}, "oneof(arg0)"},
	} {
		if got := w.OneOf(test.candidates).String(); got != test.want {
			t.Errorf("one of %v is %s, want %s", test.candidates, got, test.want)
		}
	}
	if none := w.OneOf([]*term.Term{w.Constant(1)}); none.Kind != term.Symbol {
		t.Errorf("a union without parts is %v, want a symbol", none)
	}
	if got, want := w.address(both, "mu").String(), "oneof(&arg0.mu, &arg1.mu)"; got != want {
		t.Errorf("a field of a union is %s, want %s", got, want)
	}
	var many []*term.Term
	for i := range term.MaxParts + 3 {
		many = append(many, param(i))
	}
	if got := w.OneOf(many).Parts; !slices.Equal(got, many) {
		t.Errorf("a large union has the parts %v, want every input", got)
	}
}

func newTable() *term.Table { return new(term.Store).NewTable() }

func TestTransientTermsAreMadeAnew(t *testing.T) {
	var store term.Store
	kept := store.NewTable().Symbol(1)
	var first *term.Term
	store.Transient(func() {
		first = store.NewTable().Symbol(2)
		first.Local = true
		first.Derive(term.Length, nil, nil, 0)
	})
	second := store.NewTable().Symbol(3)
	if second != first || second.Local || len(second.Derived) > 0 {
		t.Errorf("the next run has %p, %+v; want a new term at %p", second, *second, first)
	}
	if kept.Shape != 1 || kept.Root != kept {
		t.Errorf("a term of the run around it has become %+v", *kept)
	}
}
