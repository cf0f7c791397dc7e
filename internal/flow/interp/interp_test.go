package interp_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/merge"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/rules"
)

// marks are what the tests call to show where a path has been.
const marks = "\nfunc a() {}; func b() {}; func c() {}"

// A walker is a client that lists the marks that each path calls.
type walker struct {
	interp.Defaults
	*interp.Machine
}

// Start gives the path a handle that nothing holds, since only a path with a handle keeps its events.
func (w *walker) Start(s *state.State) []*state.State {
	s.Ob.Handle = w.Terms.Symbol(1)
	return []*state.State{s}
}

func (w *walker) Intercept(s *state.State, c *state.Call) ([]state.Branch, bool) {
	if c.Callee != nil && c.Callee.Fn != nil && len(c.Callee.Fn.Name()) == 1 {
		s.Note(verdict.Event{Kind: verdict.Lent, Name: c.Callee.Fn.Name()})
	}
	return nil, true
}

func (w *walker) Finish(s *state.State, at ssa.Instruction, way summary.Way, results []*term.Term) {
	o := w.ExitOutcome(s, at, way, results)
	o.Key = hash.Mix(o.Key, hash.String(route(o)))
	w.Record(o)
}

func (w *walker) Matters(*interp.Outcome) bool { return true }

// route returns the marks on the path of o, then "." if it returns and "!" if it panics.
func route(o *interp.Outcome) string {
	var text string
	for _, e := range o.Trace.Events() {
		text += e.Name
	}
	if o.Way == summary.Panics {
		return text + "!"
	}
	return text + "."
}

// routes returns the distinct routes in order, with "?" after those that are in doubt.
func routes(m *interp.Machine) string {
	var all []string
	for _, o := range m.Outcomes {
		all = append(all, route(o)+strings.Repeat("?", min(len(o.Doubts), 1)))
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " ")
}

func begin(p *flowtest.Package, level rules.Level, tracked *merge.Tracking) *interp.Machine {
	w := &walker{Machine: p.Engine.NewMachine(p.Func("f"), state.Goal{}, level, tracked)}
	w.Begin(w, w.Fn.Blocks[0], 0)
	return w.Machine
}

func untracked(p *flowtest.Package) *merge.Tracking {
	return merge.NewTracking(p.Model, p.Func("f"), false)
}

// walk runs the function f of a package for at most that many rounds.
func walk(p *flowtest.Package, level rules.Level, rounds int) *interp.Machine {
	return p.Engine.Refine(nil, untracked(p), rounds, func(tracked *merge.Tracking, _ *interp.Machine) *interp.Machine {
		return begin(p, level, tracked)
	})
}

func TestSemantics(t *testing.T) {
	for _, test := range []struct{ name, source, want string }{
		{"both branches", `func f(x bool) { if x { a(); return }; b() }`, "a. b."},
		{"nested tests of one value", `func f(n int) { if n > 3 { if n < 2 { a(); return }; b(); return }; c() }`, "b. c."},
		{"what was stored is loaded", `func f(p *struct{ on bool }) { p.on = true; if p.on { a(); return }; b() }`, "a."},
		{"a literal runs in place", `func f() { on := false; func() { on = true; a() }(); if on { b(); return }; c() }`, "ab."},
		{"a declared callee does not", `func f() { helper(); b() }; func helper() { a() }`, "b."},
		{"a callee that never returns", `func f(x bool) { if x { spin(); a(); return }; b() }; func spin() { for {} }`, "b."},
		{"defers run last to first", `func f() { defer a(); defer b(); c() }`, "cba."},
		{"operands are those at the defer", `func f() { g := a; defer g(); g = b; g() }`, "ba."},
		{"a panic runs the defers", `func f() { defer a(); panic(1) }`, "a!"},
		{"recover stops it", `func f() { defer a(); defer func() { if recover() != nil { b() } }(); panic(1) }`, "ba."},
		{"only in the deferred function", `func f() { defer func() { func() { recover() }() }(); panic(1) }`, "!"},
		{"the caller goes on after it", `func f() { func() { defer func() { recover() }(); panic(1) }(); a() }`, "a."},
		{"an unchecked assertion", `func f(x any) { _ = x.(int); a() }`, "! a."},
		{"a known dynamic type", `func f() { var x any = 1; if _, ok := x.(int); ok { a(); return }; b() }`, "a."},
		{"range over a function", `func f(seq func(func(int) bool)) { for range seq { a(); return }; b() }`, "! a. b."},
		{"a defer in its body", `func f() { for range seq { defer a(); b(); break }; c() }; func seq(func(int) bool) {}`, "bca. c."},
		{"select", `func f(x, y chan int) { select { case <-x: a(); return; case y <- 1: b(); return; default: c() } }`, "a. b. c."},
		{"select with no default", `func f(x, y chan int) { select { case <-x: a(); return; case <-y: b() } }`, "a. b."},
	} {
		t.Run(test.name, func(t *testing.T) {
			m := walk(flowtest.New(t, test.source+marks), rules.Visible, 5)
			if got := routes(m); got != test.want || m.Over {
				t.Errorf("got %q, over=%t, want %q", got, m.Over, test.want)
			}
		})
	}
}

func TestLevelSaysWhichPathsUnwind(t *testing.T) {
	p := flowtest.New(t, `func f(x any, y interface{ m() }, z []int) { _ = x.(int); a(); y.m(); b(); _ = z[0]; c() }`+marks)
	// Paths that unwind at one point merge, so they are counted in the trace, where they meet.
	for level, want := range map[rules.Level]int{rules.None: 0, rules.Visible: 1, rules.Dynamic: 2, rules.All: 3} {
		got := 0
		p.Engine.Tracer = func(fn *ssa.Function) func(string) {
			return func(line string) {
				if fn == p.Func("f") && strings.Contains(line, "panicking") {
					got++
				}
			}
		}
		if walk(p, level, 1); got != want {
			t.Errorf("at level %v, %d paths start to unwind, want %d", level, got, want)
		}
	}
}

func TestRefiningSettlesCorrelatedConditions(t *testing.T) {
	p := flowtest.New(t, `func f(x bool) { if x { a() }; if x { b(); return }; c() }`+marks)
	first := walk(p, rules.Visible, 1)
	if got, want := routes(first), "b.? c."; got != want {
		t.Errorf("one round gives %q, want %q", got, want)
	}
	last := walk(p, rules.Visible, 5)
	if got, want := routes(last), "ab. c."; got != want {
		t.Errorf("refining gives %q, want %q", got, want)
	}
	if last.Spent != first.Steps+last.Steps {
		t.Errorf("spent %d steps, want those of two rounds, %d and %d", last.Spent, first.Steps, last.Steps)
	}
}

func TestUnrelatedConditionsDoNotMultiply(t *testing.T) {
	const tests = 40
	m := walk(flowtest.New(t, "func f() {"+strings.Repeat("if choice() { a() };", tests)+"}"+marks), rules.Visible, 5)
	if m.Over || len(m.Outcomes) != 1 || m.Spent > 20*tests {
		t.Errorf("over=%t with %d outcomes after %d steps", m.Over, len(m.Outcomes), m.Spent)
	}
}

func TestLoopsEnd(t *testing.T) {
	m := walk(flowtest.New(t, `func f(n int) { for i := 0; i < n; i++ { defer a() }; b() }`+marks), rules.Visible, 5)
	if got := strings.Fields(routes(m)); m.Over || !slices.Contains(got, "b.") || !slices.Contains(got, "ba.") {
		t.Errorf("over=%t with routes %q", m.Over, got)
	}
}

func TestBudgetEndsTheRun(t *testing.T) {
	p := flowtest.New(t, "func f() {"+strings.Repeat("if choice() { a() };", 10)+"}"+marks)
	m := begin(p, rules.Visible, untracked(p))
	m.Budget = 5
	if m.Drain(); !m.Over {
		t.Fatalf("not over after %d steps", m.Steps)
	}
	if m.Record(new(interp.Outcome)); len(m.Outcomes) > 0 {
		t.Errorf("recorded %v past the budget", m.Outcomes)
	}
	if p.Engine.Steps < m.Steps {
		t.Errorf("the engine counts %d steps, and the machine %d", p.Engine.Steps, m.Steps)
	}
}

func TestOutcomeString(t *testing.T) {
	p := flowtest.New(t, "func f(x bool) bool {\nif x {\nreturn true\n}\npanic(1)\n}")
	var got []string
	for _, o := range walk(p, rules.Visible, 1).Outcomes {
		o.Ob = state.Obligation{}
		got = append(got, o.String())
	}
	if want := []string{"returns at line 3 | no handle | if result0 != 0", "panics at line 5 | no handle"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
