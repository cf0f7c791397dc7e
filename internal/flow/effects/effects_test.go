package effects_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/merge"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// A counter is a client that follows the first parameter of a function, and counts its releases by Close.
type counter struct {
	interp.Defaults
	*interp.Machine
	guesses assumption.Set
	atExit  func(*state.State) // if not nil, it sees each state that leaves
}

func (c *counter) Start(s *state.State) []*state.State {
	s.Ob = state.Obligation{Handle: c.Params[0], Count: 1}
	s.Constrain(c.Params[0], summary.AtLeast(1))
	return []*state.State{s}
}

func (c *counter) Release(s *state.State, release effects.Release) bool {
	if release.Match == memory.NotIt || !c.Counts(release.Key) {
		return false
	}
	s.Ob.Count--
	c.guesses |= release.Guess
	return true
}

func (c *counter) HandOver(s *state.State, global bool) { s.Ob.MarkEscaped(global) }

func (c *counter) Try(trial func()) {
	guesses := c.guesses
	trial()
	c.guesses = guesses
}

func (c *counter) Finish(s *state.State, at ssa.Instruction, way summary.Way, results []*term.Term) {
	if c.atExit != nil {
		c.atExit(s)
	}
	o := c.ExitOutcome(s, at, way, results)
	c.NoteHolders(s, o, results)
	c.Record(o)
}

func (*counter) Matters(*interp.Outcome) bool { return false }

const helpers = `
type box struct{ file *File }
var last *box
func wrap(h *File) *box { return &box{h} }
func (b *box) set(h *File) { b.file = h }
func (b *box) shut() { b.file.Close() }
func shut(h *File) { h.Close() }
func shutIf(h *File, really bool) { if really { h.Close() } }
func read(h *File) { h.Read() }
func publish(h *File) { last = wrap(h) }
`

// begin returns a counter that is ready to run the function f.
func begin(t *testing.T, source string) *counter {
	t.Helper()
	p := flowtest.New(t, source+helpers)
	fn := p.Func("f")
	goal := state.Goal{Release: summary.Method("Close")}
	c := &counter{Machine: p.Engine.NewMachine(fn, goal, rules.None, merge.NewTracking(p.Model, fn, false))}
	c.Begin(c, fn.Blocks[0], 0)
	return c
}

// fates says what has become of the handle on each way out.
func fates(c *counter) string {
	var all []string
	for _, o := range c.Outcomes {
		text := fmt.Sprint("count ", o.Ob.Count)
		switch {
		case o.Ob.Global:
			text += " in a global"
		case o.Ob.Escaped:
			text += " escaped"
		case len(o.Ob.Loans) > 0:
			text += " lent"
		}
		for _, h := range o.Holdings {
			text += " at " + strings.ReplaceAll(h.At.String(), "!", "")
		}
		all = append(all, text)
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), ", ")
}

func TestFates(t *testing.T) {
	for _, test := range []struct{ name, source, want string }{
		{"borrowed", `func f(h *File) { read(h) }`, "count 1"},
		{"released once by a rule", `func f(h *File) { h.Close() }`, "count 0"},
		{"another is released", `func f(h, other *File) { other.Close() }`, "count 1"},
		{"released by a summary", `func f(h *File) { shut(h) }`, "count 0"},
		{"each case has a branch", `func f(h *File, b bool) { shutIf(h, b) }`, "count 0, count 1"},
		{"a case is ruled out", `func f(h *File) { shutIf(h, false) }`, "count 1"},
		{"released through a holder", `func f(h *File) { wrap(h).shut() }`, "count 0"},

		{"returned", `func f(h *File) *File { return h }`, "count 1 at result0"},
		{"kept in a result", `func f(h *File) *box { return wrap(h) }`, "count 1 at result0^.file"},
		{"kept in an argument", `func f(h *File, b *box) { b.set(h) }`, "count 1 at arg1^.file"},
		{"kept and overwritten", `func f(h *File, b *box) { b.set(h); b.file = nil }`, "count 1"},
		{"kept in what is dropped", `func f(h *File) { wrap(h) }`, "count 1"},
		{"kept in an element", `func f(h *File) []*File { return []*File{h} }`, "count 1 at result0^[]"},
		{"in a literal that releases it", `func f(h *File) func() { return func() { h.Close() } }`, "count 1 at result0{[()]}"},
		{"in a literal that only uses it", `func f(h *File) func() { return func() { h.Read() } }`, "count 1"},

		{"stored in a global", `func f(h *File) { last = wrap(h) }`, "count 1 in a global"},
		{"stored there by a callee", `func f(h *File) { publish(h) }`, "count 1 in a global"},
		{"sent", `func f(h *File, ch chan *box) { ch <- wrap(h) }`, "count 1 escaped"},

		{"lent", `func f(h *File, sink func(*File)) { sink(h) }`, "count 1 lent"},
		{"lent inside a holder", `func f(h *File, sink func(*box)) { sink(wrap(h)) }`, "count 1 lent"},
		{"as a type with no release", `func f(h *File, sink func(interface{ Read() int })) { sink(h) }`, "count 1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := begin(t, test.source)
			if c.Drain(); fates(c) != test.want {
				t.Errorf("got %q, want %q", fates(c), test.want)
			}
		})
	}
}

func TestLaterReleaseIsAGuess(t *testing.T) {
	for body, want := range map[string]assumption.Set{
		"shut(h)":                    0,
		"go shut(h)":                 assumption.RunsLater,
		"hook(func() { h.Close() })": assumption.RunsLater,
	} {
		c := begin(t, "func f(h *File, hook func(func())) { "+body+" }")
		if c.Drain(); fates(c) != "count 0" || c.guesses != want {
			t.Errorf("%s: got %q by %q, want one release by %q", body, fates(c), c.guesses, want)
		}
	}
}

func TestTrialsLeaveTheCount(t *testing.T) {
	for callee, want := range map[string][2]bool{"shut": {true, true}, "publish": {true, false}, "read": {false, false}} {
		c := begin(t, "func f(h *File) { if h == nil { "+callee+"(h) } }")
		instr := flowtest.Instrs[*ssa.Call](c.Fn)[0]
		call := &state.Call{Instr: instr, Common: &instr.Call, Callee: c.Model.StaticCallee(&instr.Call), Args: c.Params}
		var got [2]bool
		c.atExit = func(s *state.State) { got = [2]bool{c.Effects.BearsOn(s, call), c.Effects.ReleasesHandle(s, call)} }
		if c.Drain(); got != want || fates(c) != "count 1" {
			t.Errorf("%s bears on and releases it: got %v with %q, want %v", callee, got, fates(c), want)
		}
	}
}

func TestEffectOf(t *testing.T) {
	at := summary.Place{Root: summary.Result}
	for _, test := range []struct {
		holdings []effects.Holding
		want     summary.Effect
	}{
		{nil, summary.Effect{}},
		{[]effects.Holding{{At: at}, {At: at}}, summary.Effect{Holders: []summary.Place{at}}},
		{[]effects.Holding{{At: at, Opaque: true}}, summary.Effect{Escapes: true}},
		{[]effects.Holding{{At: at, Opaque: true, TooDeep: true}}, summary.Effect{Unseen: true}},
	} {
		if got := effects.EffectOf(test.holdings); !got.Equal(test.want) {
			t.Errorf("%+v: got %+v, want %+v", test.holdings, got, test.want)
		}
	}
}
