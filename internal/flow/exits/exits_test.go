package exits_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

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
type bad struct{}
func (*bad) Error() string { return "" }
func check(ok bool) error { if !ok { return &bad{} }; return nil }
func find() (*int, error) { if choice() { return nil, &bad{} }; return new(int), nil }
func same(p *int) *int { return p }
func spin() { for {} }
`

func returning(t *testing.T, source string) (*stopper, []state.Branch) {
	t.Helper()
	st := stop(t, flowtest.New(t, source+callees), rules.Visible)
	return st, st.Exits.Returning(st.s, st.c, st.Model.SummaryOf(st.c.Callee))
}

// truth returns "0", "1" or "?" for whether t is zero on a path.
func truth(s *state.State, t *term.Term) string {
	switch {
	case !s.Admits(t, summary.NonZero()):
		return "0"
	case !s.Admits(t, summary.False):
		return "1"
	}
	return "?"
}

func TestReturningCases(t *testing.T) {
	// A branch is written as the truth of the arguments, that of the results, and a tilde for each doubt.
	for _, test := range []struct{ name, source, want string }{
		{"an exit for each argument", `func f(b bool) { check(b) }`, "0>1 1>0"},
		{"a contradiction is a doubt", `func f(b bool) { if b { check(b) } }`, "0>1~ 1>0"},
		{"exits that differ only in results", `func f() { find() }`, ">??"},
		{"no exit returns", `func f() { spin() }`, ""},
		{"no summary", `func f() { failure() }`, ">?"},
		{"an error beside zero results", `func f() (*int, error) { return nil, failure() }`, ">1"},
		{"an error by itself", `func f() error { return failure() }`, ">?"},
		{"the error after the last item", `
			type rows interface { Next() bool; Err() error }
			func f(r rows) (*int, error) { if !r.Next() { return nil, r.Err() }; return nil, nil }`, "?>?"},
	} {
		t.Run(test.name, func(t *testing.T) {
			st, branches := returning(t, test.source)
			var all []string
			states := map[*state.State]bool{}
			for _, b := range branches {
				text := ""
				for _, arg := range st.c.Args {
					text += truth(b.S, arg)
				}
				text += ">"
				for _, result := range b.Results {
					text += truth(b.S, result)
				}
				all, states[b.S] = append(all, text+strings.Repeat("~", len(b.S.Doubts))), true
			}
			if slices.Sort(all); strings.Join(all, " ") != test.want {
				t.Errorf("got %q, want %q", all, test.want)
			}
			if len(states) != len(branches) {
				t.Error("two branches share a state")
			}
		})
	}
}

func TestResultsAreCorrelated(t *testing.T) {
	_, branches := returning(t, `func f() { find() }`)
	value, err := branches[0].Results[0], branches[0].Results[1]
	succeeds, fails := branches[0].S.Clone(), branches[0].S.Clone()
	succeeds.Constrain(err, summary.False)
	fails.Constrain(err, summary.NonZero())
	if got := truth(succeeds, value) + truth(fails, value); got != "10" {
		t.Errorf("the value is %s on success and on failure, want 10", got)
	}
}

func TestResultCanBeAnArgument(t *testing.T) {
	st, branches := returning(t, `func f(p *int) { same(p) }`)
	if got := branches[0].Results[0]; got != st.Params[0] {
		t.Errorf("got %v, want the argument", got)
	}
}

func TestFailureIsAGuess(t *testing.T) {
	_, branches := returning(t, `func f() (*int, error) { return nil, failure() }`)
	if got := branches[0].Results[0].Assumed; got != assumption.ErrorIsSet {
		t.Errorf("the error rests on %q", got)
	}
}

func TestGuards(t *testing.T) {
	st := stop(t, flowtest.New(t, `func f(b bool) { check(b) }`+callees), rules.Visible)
	isTrue := summary.Guard{{Root: summary.Param, Range: summary.NonZero()}}
	isFalse := summary.Guard{{Root: summary.Param, Range: summary.False}}
	b, arg := state.Branch{S: st.s}, st.c.Args[0]

	if !st.Exits.Fits(b, st.c, isTrue) || !st.Exits.Fits(b, st.c, isFalse) || truth(b.S, arg) != "?" {
		t.Fatalf("both guards should fit, and constrain nothing: %v", b.S)
	}
	if !st.Exits.Guard(b, st.c, isTrue) || truth(b.S, arg) != "1" || st.Exits.Fits(b, st.c, isFalse) {
		t.Fatalf("the guard should constrain the argument: %v", b.S)
	}
	if other := b.Fork(); !st.Exits.Guard(other, st.c, isFalse) || len(other.S.Doubts) != 1 {
		t.Errorf("a contradiction should go on in doubt: %v", other.S)
	}
	if st.Exits.Require(b.S.Clone(), arg, summary.False, nil) {
		t.Error("a contradiction that nothing could track goes on")
	}
	if st.Work.Tracked.Add(st.Fn.Params[0], merge.Exactly); st.Exits.Guard(b.Fork(), st.c, isFalse) {
		t.Error("a contradiction of a tracked value goes on")
	}
}
