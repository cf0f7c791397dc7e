package panics_test

import (
	"slices"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow"
	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/merge"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// A stopper is a client that keeps the first path to reach the last call in a function, and ends it there.
type stopper struct {
	interp.Defaults
	*interp.Machine
	at ssa.Instruction
	s  *state.State
	c  *state.Call
}

func (st *stopper) Intercept(s *state.State, c *state.Call) ([]state.Branch, bool) {
	if c.Instr == st.at && st.s == nil {
		st.s, st.c = s.Clone(), c
	}
	return nil, c.Instr != st.at
}

func (*stopper) Finish(*state.State, ssa.Instruction, summary.Way, []*term.Term) {}

func (*stopper) Matters(*interp.Outcome) bool { return false }

// stop runs the function f of a package up to its last call.
func stop(t *testing.T, p *flowtest.Package, level rules.Level) *stopper {
	t.Helper()
	fn := p.Func("f")
	calls := flowtest.Instrs[*ssa.Call](fn)
	m := p.Engine.NewMachine(fn, state.Goal{}, level, merge.NewTracking(p.Model, fn, false))
	st := &stopper{Machine: m, at: calls[len(calls)-1]}
	st.Begin(st, fn.Blocks[0], 0)
	if st.Drain(); st.s == nil {
		t.Fatal("no path reaches the call")
	}
	return st
}

const callees = `
type T struct { Public, private, left int }
type kind int
func always() { panic(1) }
func deep2() { always() }
func deep3() { deep2() }
func deep4() { deep3() }
func input(n int) { if n < 0 { panic("negative") } }
func length(s []int) { if len(s)%2 == 1 { panic("odd") } }
func (t *T) exported() { if t.Public < 0 { panic("negative") } }
func (t *T) state() { if t.private < 0 { panic("negative") } }
func (t *T) farState() { t.state() }
func (t *T) take(n int) { if n > t.left { panic("full") }; t.left -= n }
func NewT(n int) *T { return &T{left: n} }
func opens() { f, err := Open(); if err != nil { panic(err) }; f.Close() }
func relays(n int) { input(n) }
func enum(k kind) { switch k { case 0: choice(); case 1: choice(); case 2: choice(); default: panic(k) } }
func asserts(x any) { _ = x.(int) }
func calls(g func()) { g() }
`

// build returns a package whose summaries list the panics up to a level.
func build(t *testing.T, source string, level rules.Level) *flowtest.Package {
	p := flowtest.New(t, source+callees)
	p.Input.MaxLevel = level
	p.Parts = flow.NewParts(p.Input)
	return p
}

func TestLevels(t *testing.T) {
	const never = rules.None
	for _, test := range []struct {
		call string
		want rules.Level // the lowest at which it unwinds, of those below all
	}{
		{"always()", rules.Visible},
		{"deep3()", rules.Visible},
		{"deep4()", rules.Visible},
		{"input(n)", rules.Visible},
		{"length(s)", rules.Visible},
		{"length([]int{1, 2})", never},
		{"t.exported()", rules.Visible},
		{"t.state()", rules.Dynamic},
		{"t.farState()", rules.Dynamic},
		{"t.take(1)", rules.Visible},
		{"opens()", rules.Visible},
		{"relays(n)", rules.Visible},
		{"enum(kind(n))", rules.Dynamic},
		{"asserts(x)", rules.Visible},
		{"asserts(1)", never},
		{"g()", rules.Visible},
		{"calls(g)", rules.Visible},
		{"calls(always)", rules.Visible},
		{"calls(func() {})", never},
		{"i.M()", rules.Visible},
		{"h.m()", rules.Dynamic},
		{"file.Close()", never},
	} {
		t.Run(test.call, func(t *testing.T) {
			source := "func f(n int, s []int, t *T, x any, g func(), i interface{ M() }, h interface{ m() }, file *File) { " + test.call + " }"
			for _, level := range []rules.Level{rules.Visible, rules.Dynamic} {
				st := stop(t, build(t, source, level), level)
				before := st.s.String()
				branches := st.Panics.Panicking(st.s, st.c, st.Model.SummaryOf(st.c.Callee))
				if want := test.want != never && test.want <= level; len(branches) > 0 != want {
					t.Errorf("at level %v, %d branches unwind", level, len(branches))
				}
				for _, b := range branches {
					if b.S == st.s || b.Unwind.Cause.Level != test.want {
						t.Errorf("at level %v, want a clone that unwinds at %v: %+v", level, test.want, b.Unwind.Cause)
					}
				}
				if after := st.s.String(); after != before {
					t.Errorf("the state %s became %s", before, after)
				}
			}
		})
	}
}

func TestTriggers(t *testing.T) {
	p := build(t, "", rules.Visible)
	for name, want := range map[string]summary.Panic{
		"always":   {Trigger: summary.Unconditional},
		"input":    {Trigger: summary.Argument, Values: 1},
		"length":   {Trigger: summary.Argument, Lengths: 1},
		"exported": {Trigger: summary.Argument, Values: 1},
		"relays":   {Trigger: summary.Argument, Values: 1},
		"take":     {Trigger: summary.Exhaustion},
		"opens":    {Trigger: summary.Failure},
	} {
		sum := p.Model.Summaries.Local(p.Func(name)).Summary
		i := slices.IndexFunc(sum.Exits, func(e summary.Exit) bool { return e.Way == summary.Panics })
		if i < 0 {
			t.Errorf("%s has no panic: %v", name, sum)
		} else if got := sum.Exits[i].Panic; got.Trigger != want.Trigger || got.Values != want.Values || got.Lengths != want.Lengths {
			t.Errorf("%s: got %+v, want the trigger of %+v", name, got, want)
		}
	}
}

func TestTrustIsAGuess(t *testing.T) {
	p := build(t, "", rules.Visible)
	for name, want := range map[string]assumption.Set{"state": assumption.CheckHolds, "enum": assumption.CheckHolds, "input": 0} {
		if sum := p.Model.Summaries.Local(p.Func(name)).Summary; sum.Assumed != want {
			t.Errorf("the summary of %s rests on %q, want %q", name, sum.Assumed, want)
		}
	}
}

func TestOnlyAssertionsOnAnyAreVisible(t *testing.T) {
	for param, want := range map[string]rules.Level{"any": rules.Visible, "interface{ Kind() int }": rules.Dynamic} {
		p := build(t, "func f(v "+param+") { _ = v.(interface{ M() }); choice() }", rules.Visible)
		st := stop(t, p, rules.Visible)
		if got := st.Panics.Assertion(st.s, flowtest.Instrs[*ssa.TypeAssert](st.Fn)[0], st.Params[0]); got.Level != want {
			t.Errorf("%s: got level %v, want %v", param, got.Level, want)
		}
	}
}
