package model_test

import (
	"slices"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

func TestStaticCallee(t *testing.T) {
	tests := []struct {
		body, full        string
		hasBody, releases bool
	}{
		{"wrapped()", "example.com/p.wrapped", true, false},
		{"choice()", "example.com/p.choice", false, false},
		{"retry(create)", "example.com/p.retry", true, false},
		{"t.file.Close()", "(*example.com/p.File).Close", true, true},
		{"c := t.file.Close; c()", "(*example.com/p.File).Close", true, true},
		{"(*File).Close(t.file)", "(*example.com/p.File).Close", true, true},
		{"struct{ *File }{t.file}.Close()", "(*example.com/p.File).Close", true, true},
		{"source.Count()", "(example.com/p.Source).Count", false, false},
		{"func() {}()", "", true, false},
	}
	for _, test := range tests {
		p, fn := build(t, test.body)
		call := &flowtest.Instrs[*ssa.Call](fn)[0].Call
		c := p.Model.StaticCallee(call)
		if c.Full != test.full || (c.Fn != nil) != test.hasBody || c.Has(rules.Release) != test.releases {
			t.Errorf("%s: got %q with the body %v and %d rules", test.body, c.Full, c.Fn, len(c.Ops))
		}
		if c.Abstract != call.IsInvoke() || p.Model.StaticCallee(call) != c {
			t.Errorf("%s: Abstract = %t, and asking again gives the same = %t",
				test.body, c.Abstract, p.Model.StaticCallee(call) == c)
		}
	}
}

func TestAFunctionValueHasNoCallee(t *testing.T) {
	p, fn := build(t, "create()")
	c := p.Model.StaticCallee(&flowtest.Instrs[*ssa.Call](fn)[0].Call)
	if c != nil {
		t.Fatalf("got %s", c.Name)
	}
	if c.Rule() == nil || !p.Model.SummaryOf(c).IsZero() {
		t.Error("a nil callee must have an empty rule, an empty summary and unknown writes")
	}
}

func TestSummaryOfAFunctionOfThePackage(t *testing.T) {
	p := flowtest.New(t, `
func finish(f *File, keep bool) { if !keep { f.Close() } }`)
	sum := p.Model.SummaryOf(p.Model.CalleeOf(p.Func("finish")))
	if len(sum.Subjects) != 1 || sum.Subjects[0].Release != summary.Method("Close") {
		t.Errorf("finish has the summary\n%v", sum)
	}
}

func TestWithoutBody(t *testing.T) {
	for declaration, want := range map[string]string{
		"func f(*File, int) int":     "",
		"func f(string, byte) int":   "pure",
		"func f(string, []byte) int": "",
		"func f(int, any)":           "arg1\n\treturns always: lent",
		"func (*File) f(func())":     "arg1\n\treturns always: lent",
		"func f(*File, bool) *Mutex": "arg0\n\treturns always: lent",
	} {
		if got := model.WithoutBody(flowtest.New(t, declaration).Func("f").Signature).String(); got != want {
			t.Errorf("%s: got %q, want %q", declaration, got, want)
		}
	}
}

func TestIsFailure(t *testing.T) {
	tests := []struct {
		results string
		last    summary.Range
		want    bool
	}{
		{"(int, error)", summary.NonZero(), true},
		{"(int, error)", summary.False, false},
		{"(int, error)", summary.Any(), false},
		{"(int, bool)", summary.False, true},
		{"(int, bool)", summary.True, false},
		{"(error, int)", summary.False, false},
		{"", summary.False, false},
	}
	for _, test := range tests {
		sig := flowtest.New(t, "func f() "+test.results).Func("f").Signature
		if got := model.IsFailure(sig, summary.Guard{{Root: summary.Result, Index: 1, Range: test.last}}); got != test.want {
			t.Errorf("%s, the last being %v: got %t", test.results, test.last, got)
		}
	}
}

func TestSentinels(t *testing.T) {
	p := flowtest.New(t, `
var ErrFixed, ErrReset, errReset = failure(), failure(), failure()
var ErrLast error
var Default = NewRef()
func reset() { ErrReset, errReset = nil, nil }`)
	for name, want := range map[string]bool{"ErrFixed": true, "ErrReset": false, "ErrLast": false, "Default": false} {
		if got := p.Model.IsSentinel(p.IR.SSA.Var(name)); got != want {
			t.Errorf("IsSentinel(%s) = %t", name, got)
		}
	}
	if got := p.Model.ErrorVariables(); !slices.Equal(got, []string{"ErrLast", "ErrReset"}) {
		t.Errorf("the error variables are %v", got)
	}
}
