package state_test

import (
	"fmt"
	exact "go/constant"
	"go/token"
	"go/types"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
)

func param(i int) *term.Term {
	t := newTable().Symbol(uint64(100 + i))
	t.Place = &summary.Place{Root: summary.Param, Index: i}
	return t
}

func field(name string) *summary.Step { return &summary.Step{Kind: summary.Field, Name: name} }

func deref(t *term.Term) *term.Term { return t.Derive(term.Deref, term.DerefStep, nil, 0) }

func newState() (*state.State, *term.Table) {
	return new(state.Pool).Start(newTable()), newTable()
}

// atEntry returns a state that is about to run fn.
func atEntry(p *flowtest.Package, fn *ssa.Function) *state.State {
	return new(state.Pool).Start(newTable(), state.Frame{Body: p.IR.Body(fn), Block: fn.Blocks[0]})
}

func TestCloneIsIndependent(t *testing.T) {
	p := flowtest.New(t, `func use(f *File) { f.Read() }`)
	fn, terms := p.Func("use"), newTable()
	s, n := atEntry(p, fn), param(0)
	s.Ob = state.Obligation{Handle: param(1), Count: 1}
	// grow adds something to each part of a state, and changes what it can in place.
	grow := func(s *state.State, i int) {
		object := s.NewObject(uint64(i), terms.Constant(0))
		s.SetContent(n, terms.Constant(int64(i)))
		s.Constrain(n, summary.AtLeast(int64(i)))
		s.Share(object)
		s.MarkVolatile(object)
		s.Adjust(n, "mutex", 1-i%2*2)
		s.Top().Set(fn.Params[0], object)
		s.Top().Next = i
		s.Top().Defers = append(s.Top().Defers, &state.Call{Value: object})
		s.Doubts = append(s.Doubts, ssa.NewConst(exact.MakeInt64(int64(i)), types.Typ[types.Int]))
		s.PureResultOf(&state.Call{Args: []*term.Term{object}}, new(summary.Function), object)
		s.Note(verdict.Event{Name: object.String()})
		s.Ob.AddCount()
	}
	describe := func(s *state.State) string {
		return fmt.Sprint(s, s.Shared, s.Volatile, s.Doubts, s.PureResults, s.Trace.Events(), s.BalanceOf(n, "mutex"),
			s.Top().Lookup(fn.Params[0]))
	}
	for i := range 3 { // three items leave room for a fourth in each list
		grow(s, i)
	}
	clone, want := s.Clone(), describe(s)
	if got := describe(clone); got != want {
		t.Fatalf("the clone is\n%s\nwant\n%s", got, want)
	}
	grow(clone, 3)
	if got := describe(s); got != want {
		t.Errorf("the clone changed the original to\n%s\nfrom\n%s", got, want)
	}
	want = describe(clone)
	grow(s, 4)
	if got := describe(clone); got != want {
		t.Errorf("the original changed the clone to\n%s\nfrom\n%s", got, want)
	}
}

func TestString(t *testing.T) {
	p := flowtest.New(t, `func use(f *File) { defer f.Close() }`)
	s, terms, f := atEntry(p, p.Func("use")), newTable(), param(0)
	if got, want := s.String(), "use b0.0 | no handle"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	s.Ob = state.Obligation{Handle: f, Count: 1}
	s.Ob.MarkEscaped(false)
	s.Constrain(f, summary.NonZero())
	s.Constrain(param(1), summary.Range{Lo: 1, Hi: 3})
	s.Constrain(terms.Compare(token.LSS, param(2), param(3)), summary.False)
	s.NewObject(7, s.With(terms.Constant(0), term.Entry{Step: field("file"), Value: f}))
	s.Top().Defers = []*state.Call{{Callee: &model.Callee{Name: "Close", Method: "Close"}, Args: []*term.Term{f}}}
	s.Top().StartUnwinding(&state.Unwind{Way: summary.Panics})
	want := "use b0.0 panicking | arg0 count=1 vague escaped | if arg0 != 0, arg1 >= 1 && arg1 <= 3, (arg2 < arg3) == 0" +
		" | mem ?7 -> {.file: arg0} | defer Close(arg0)"
	if got := s.String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestPanicDoesNotReplaceGoexit(t *testing.T) {
	var f state.Frame
	f.StartUnwinding(&state.Unwind{Way: summary.Goexits})
	f.StartUnwinding(&state.Unwind{Way: summary.Panics})
	if f.IsPanicking() {
		t.Error("a recover could stop the Goexit")
	}
}

func TestBalance(t *testing.T) {
	s, _ := newState()
	own, callers := param(0), param(1)
	for _, by := range []int{1, -1, -1} {
		s.Adjust(own, "mutex", by)
	}
	s.Adjust(callers, "mutex", -1)
	if got := s.BalanceOf(own, "mutex"); got != 0 || !s.HasAcquired(own, "mutex") {
		t.Errorf("a lock that the path took and released too often has the balance %d, want 0", got)
	}
	if got := s.BalanceOf(callers, "mutex"); got != -1 || s.HasAcquired(callers, "mutex") {
		t.Errorf("a lock that the path released first has the balance %d, want -1", got)
	}
	if got := s.BalanceOf(callers, "ref"); got != 0 {
		t.Errorf("another pair has the balance %d", got)
	}
}

func TestCountPastItsBoundIsUndecided(t *testing.T) {
	ob := state.Obligation{Handle: param(0), Count: 1}
	hashes := map[uint64]bool{}
	for range 100 {
		ob.AddCount()
		hashes[ob.Hash()] = true
	}
	if ob.Unknown == "" || !ob.Vague || len(hashes) != ob.Count {
		t.Errorf("after many retains it is %v, with %d hashes on the way", ob, len(hashes))
	}
}

func TestPureResultLastsUntilWhatItReadsChanges(t *testing.T) {
	c := param(0)
	call := &state.Call{Callee: &model.Callee{Fn: new(ssa.Function)}, Args: []*term.Term{c}}
	sum := &summary.Function{Pure: true, Reads: []string{"pinned"}}
	writing := func(name string) *summary.Writes { return &summary.Writes{Names: map[string]bool{name: true}} }
	for _, test := range []struct {
		name    string
		between func(*state.State)
		lasts   bool
	}{
		{"store to another field", func(s *state.State) { s.DropPureResultsAfterStore(term.AddressOf(c, field("n"), nil)) }, true},
		{"store to the field", func(s *state.State) { s.DropPureResultsAfterStore(term.AddressOf(c, field("pinned"), nil)) }, false},
		{"store to the whole", func(s *state.State) { s.DropPureResultsAfterStore(c) }, false},
		{"callee writes another field", func(s *state.State) { s.DropPureResultsAfterCall(call.Args, writing("n")) }, true},
		{"callee writes the field", func(s *state.State) { s.DropPureResultsAfterCall(nil, writing("pinned")) }, false},
		{"unseen callee gets another object", func(s *state.State) { s.DropPureResultsAfterCall([]*term.Term{param(1)}, nil) }, true},
		{"unseen callee gets the object", func(s *state.State) { s.DropPureResultsAfterCall(call.Args, nil) }, false},
	} {
		s, _ := newState()
		first := s.PureResultOf(call, sum, newTable().Symbol(1))
		test.between(s)
		if lasts := s.PureResultOf(call, sum, newTable().Symbol(1)) == first; lasts != test.lasts {
			t.Errorf("%s: the result lasts is %t, want %t", test.name, lasts, test.lasts)
		}
	}
}

func TestSpendEndsTheRun(t *testing.T) {
	run := state.Run{Budget: 2}
	visits := 0
	for visits < 1000 && run.Spend() {
		visits++
	}
	if !run.Over || visits <= run.Budget || run.Spend() {
		t.Errorf("after %d visits the run has taken %d of %d steps, and Over is %t", visits, run.Steps, run.Budget, run.Over)
	}
}

func newTable() *term.Table { return new(term.Store).NewTable() }

func TestCloneKeepsNothingOfADiscardedState(t *testing.T) {
	p := flowtest.New(t, `func use(n int) {}`)
	s := atEntry(p, p.Func("use"))
	done := s.Clone()
	done.NewObject(1, param(0))
	done.FailedTest = true
	done.Discard()
	if next := s.Clone(); next != done || next.Size() != 0 || next.FailedTest {
		t.Errorf("the next clone is %v at %p, want an empty one at %p", next, next, done)
	}
}
