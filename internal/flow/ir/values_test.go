package ir_test

import (
	"go/types"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/ir"
)

// returned returns the operand of "return expr" in a function of the given result type.
func returned(t *testing.T, result, expr string) ssa.Value {
	t.Helper()
	p := flowtest.New(t, `
type T struct { mu Mutex; files []*File; n int }
var global *File
func f(t *T, n int) `+result+` { defer choice(); local := new(T); _ = local; return `+expr+` }`)
	return ir.Returned(ir.Returns(p.Func("f"))[0], 0)
}

func TestValueName(t *testing.T) {
	for _, test := range [][3]string{
		{"*Mutex", "&t.mu", "mu"}, {"*File", "t.files[n]", "files"}, {"*File", "global", "example.com/p.global"}, {"*T", "t", ""},
	} {
		if got := ir.ValueName(returned(t, test[0], test[1])); got != test[2] {
			t.Errorf("%s: got %q, want %q", test[1], got, test[2])
		}
	}
}

func TestIsZeroConstant(t *testing.T) {
	tests := []struct {
		result, expr string
		want         bool
	}{
		{"*T", "nil", true}, {"int", "0", true}, {"int", "-1", true}, {"string", `""`, true}, {"bool", "false", true},
		{"int", "1", false}, {"string", `"0"`, false}, {"int", "n", false},
	}
	for _, test := range tests {
		if got := ir.IsZeroConstant(returned(t, test.result, test.expr)); got != test.want {
			t.Errorf("%s: got %t", test.expr, got)
		}
	}
}

func TestTestsSharedMemory(t *testing.T) {
	for cond, want := range map[string]bool{
		"t.n > 0": true, "!t.mu.held": true, "global == nil": true, "local.n > 0": false, "n > 0": false, "t.n > n": false,
	} {
		if got := ir.TestsSharedMemory(returned(t, "bool", cond)); got != want {
			t.Errorf("%s: got %t", cond, got)
		}
	}
}

func TestHowAValueIsCompared(t *testing.T) {
	for body, want := range map[string][2]bool{
		"a(n < 3)": {true, true}, "a(n == 3)": {true, false}, "a(int64(n+1) < 3)": {true, false}, "a(n < 3, n)": {false, false},
	} {
		_, fn := build(t, body)
		if got := [2]bool{ir.IsOnlyCompared(fn.Params[0], 0), ir.IsOnlyOrdered(fn.Params[0])}; got != want {
			t.Errorf("%s: IsOnlyCompared and IsOnlyOrdered are %v, want %v", body, got, want)
		}
	}
}

func typeOf(t *testing.T, text string) types.Type {
	t.Helper()
	return flowtest.New(t, "func f(v "+text+") {}").Func("f").Params[0].Type()
}

func TestCanHold(t *testing.T) {
	for text, want := range map[string][2]bool{ // without integers, and with them
		"*File": {true, true}, "any": {true, true}, "func()": {true, true}, "uintptr": {true, true},
		"[2]struct{ f *File }": {true, true},
		"int":                  {false, true}, "File": {false, true},
		"string": {false, false}, "error": {false, false}, "chan *File": {false, false}, "Mutex": {false, false},
	} {
		typ := typeOf(t, text)
		if got := [2]bool{ir.CanHold(typ, false), ir.CanHold(typ, true)}; got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestClosesByShape(t *testing.T) {
	for text, want := range map[string]bool{
		"func()": true, "func() error": true, "func(int)": false, "func() bool": false, "func() (int, error)": false,
	} {
		if got := ir.ClosesByShape(typeOf(t, text).(*types.Signature)); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}

func TestRangeOfType(t *testing.T) {
	for kind, want := range map[types.BasicKind]string{
		types.Int8: "-128..127", types.Uint16: "0..65535", types.Int: "any", types.Uint64: "0..",
	} {
		if got := ir.RangeOfType(types.Typ[kind]).String(); got != want {
			t.Errorf("%v: got %s, want %s", types.Typ[kind], got, want)
		}
	}
}

func TestATypeParameterHasTheCoreOfItsFirstTerm(t *testing.T) {
	fn := flowtest.New(t, "func f[M ~map[int]int, P interface{ *File }](m M, p P) {}").Func("f")
	if m := fn.Params[0].Type(); !ir.IsTypeParam(m) || !ir.IsMap(m) {
		t.Errorf("%v is not a type parameter for maps", m)
	}
	if field := ir.StructField(fn.Params[1].Type(), 0); field.Name() != "fd" {
		t.Errorf("the first field of P is %v", field)
	}
}
