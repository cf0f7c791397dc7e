package merge_test

import (
	"fmt"
	"slices"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/merge"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/rules"
)

const source = `
type conn struct{ open, busy bool }

func use(f, g *File, flag bool, n int, c *conn) {
	choice()
	if flag && n > 3 && c.open && c.busy {
		f.Read()
		g.Read()
	}
}
`

// The parameters of use.
const (
	fParam = iota
	gParam
	flagParam
	nParam
	connParam
)

// releases is a relevance by which only the calls with some IDs bear on the handle.
type releases []uint64

func (r releases) BearsOn(_ *state.State, c *state.Call) bool { return slices.Contains(r, c.ID) }
func (releases) MayRelease(*state.State, *term.Term) bool     { return false }

// A world is a work list for use. Its states are at the entry, and have a symbol for each parameter.
type world struct {
	*merge.Worklist
	pkg    *flowtest.Package
	entry  *state.State
	values []*term.Term
}

func newWorld(t *testing.T) *world {
	p := flowtest.New(t, source)
	fn := p.Func("use")
	run := &state.Run{IR: p.IR, Model: p.Model, Terms: new(term.Store).NewTable(), Fn: fn, Budget: 1 << 30}
	run.Goal.Pair = &rules.Pair{Name: "file"}
	w := &world{Worklist: merge.New(run, merge.NewTracking(p.Model, fn, false), releases{1, 2}), pkg: p}
	w.entry = new(state.Pool).Start(run.Terms, state.Frame{Body: p.IR.Body(fn), Block: fn.Blocks[0]})
	for _, v := range fn.Params {
		value := run.Fresh(w.entry, v)
		w.entry.Top().Set(v, value)
		w.values = append(w.values, value)
	}
	w.entry.Ob = state.Obligation{Handle: w.values[fParam], Count: 1}
	return w
}

// admit reports whether a state goes on that differs from the entry's by a change.
func (w *world) admit(change func(*state.State)) bool {
	s := w.entry.Clone()
	change(s)
	w.Collect(s)
	return w.Admit(s)
}

func unchanged(*state.State) {}

// knowing returns the change by which a value is known to be n.
func knowing(t *term.Term, n int64) func(*state.State) {
	return func(s *state.State) { s.Constrain(t, summary.Exactly(n)) }
}

// deferring returns the change by which calls with those IDs are deferred.
func deferring(ids ...uint64) func(*state.State) {
	return func(s *state.State) {
		for _, id := range ids {
			s.Top().Defers = append(s.Top().Defers, &state.Call{ID: id})
		}
	}
}

func fieldOf(pointer *term.Term, name string) *term.Term {
	step := &summary.Step{Kind: summary.Field, Name: name}
	return pointer.Derive(term.Deref, term.DerefStep, nil, 0).Derive(term.Field, step, nil, 0)
}

func TestWhatKeepsStatesApart(t *testing.T) {
	for _, test := range []struct {
		name   string
		change func(w *world, s *state.State)
		apart  bool
	}{
		{"nothing", func(*world, *state.State) {}, false},
		{"an untracked value", func(w *world, s *state.State) { knowing(w.values[flagParam], 1)(s) }, false},
		{"an untracked field", func(w *world, s *state.State) { knowing(fieldOf(w.values[connParam], "open"), 1)(s) }, false},
		{"memory without the handle", func(w *world, s *state.State) { s.SetContent(w.values[connParam], w.values[gParam]) }, false},
		{"the events of the path", func(_ *world, s *state.State) { s.Note(verdict.Event{Kind: verdict.Branch}) }, false},
		{"the point", func(_ *world, s *state.State) { s.Top().Next++ }, true},
		{"the count", func(_ *world, s *state.State) { s.Ob.Count = 0 }, true},
		{"an escape", func(_ *world, s *state.State) { s.Ob.MarkEscaped(false) }, true},
		{"a panic", func(_ *world, s *state.State) { s.Panicked = new(state.Unwind) }, true},
		{"a holder in a register", func(w *world, s *state.State) { s.Top().Set(w.Fn.Params[gParam], s.Ob.Handle) }, true},
		{"a holder in memory", func(w *world, s *state.State) { s.SetContent(w.values[connParam], s.Ob.Handle) }, true},
	} {
		w := newWorld(t)
		w.admit(unchanged)
		if apart := w.admit(func(s *state.State) { test.change(w, s) }); apart != test.apart || w.Merged == apart {
			t.Errorf("%s: admitted is %t and Merged %t, want %t and %t", test.name, apart, w.Merged, test.apart, !test.apart)
		}
	}
}

func TestPrecision(t *testing.T) {
	for how, want := range map[merge.Precision]int{merge.Untracked: 1, merge.Roughly: 2, merge.Exactly: 3} {
		w := newWorld(t)
		w.Tracked.Add(w.Fn.Params[nParam], how)
		admitted := 0
		for _, n := range []int64{0, 1, 2, 2} {
			if w.admit(knowing(w.values[nParam], n)) {
				admitted++
			}
		}
		if admitted != want {
			t.Errorf("precision %d admits %d states, want %d", how, admitted, want)
		}
	}
}

func TestWatchingAFieldLateAsksForAnotherRun(t *testing.T) {
	w := newWorld(t)
	open := fieldOf(w.values[connParam], "open")
	if w.Watch("open"); w.Again {
		t.Error("another run is due though nothing was merged")
	}
	if !w.admit(knowing(open, 0)) || !w.admit(knowing(open, 1)) || w.admit(knowing(open, 1)) {
		t.Error("states are not told apart by just the watched field")
	}
	if w.Watch("busy"); !w.Again {
		t.Error("no other run is due though states were merged without regard to the field")
	}
}

func TestDeferredCalls(t *testing.T) {
	w := newWorld(t)
	for _, step := range []struct {
		why  string
		ids  []uint64
		want bool
	}{
		{"the first state", nil, true},
		{"releases", []uint64{1, 2}, true},
		{"the same releases", []uint64{1, 2}, false},
		{"releases in another order", []uint64{2, 1}, true},
		{"a call that does not matter, for the first time", []uint64{8}, true},
		{"another such call", []uint64{9}, true},
		{"a combination of those", []uint64{8, 9}, false},
		{"one of those among the releases", []uint64{1, 8, 2}, false},
	} {
		if got := w.admit(deferring(step.ids...)); got != step.want {
			t.Errorf("%s: admitted is %t, want %t", step.why, got, step.want)
		}
	}
}

func TestSampleCountsDeferredCalls(t *testing.T) {
	w := newWorld(t)
	w.Tracked.Sampled = true
	if !w.admit(deferring(1, 2)) || w.admit(deferring(2, 1)) || !w.admit(deferring(1)) {
		t.Error("a sample should tell states apart by the number of deferred releases alone")
	}
}

func TestCrowdedPointEndsTheRun(t *testing.T) {
	for rough, want := range map[bool]int64{false: 512, true: 32} {
		w := newWorld(t)
		w.Goal.Rough = rough
		w.Tracked.Add(w.Fn.Params[nParam], merge.Exactly)
		var n int64
		for n < 1000 && w.admit(knowing(w.values[nParam], n)) && !w.Over {
			n++
		}
		if n != want || !w.Over || w.Merged {
			t.Errorf("rough is %t: %d states fit, Over is %t and Merged %t; want %d, true and false",
				rough, n, w.Over, w.Merged, want)
		}
	}
}

func TestQueuesAreByDoubtsAndInOrder(t *testing.T) {
	w := newWorld(t)
	doubtful, first, second := w.entry.Clone(), w.entry.Clone(), w.entry.Clone()
	doubtful.Doubts = []ssa.Value{w.Fn.Params[flagParam]}
	w.Enqueue(doubtful)
	w.Enqueue(first)
	w.Merge(second)
	got := []*state.State{w.Dequeue(0), w.Dequeue(0), w.Dequeue(0), w.Dequeue(1)}
	if !slices.Equal(got, []*state.State{first, second, nil, doubtful}) || w.QueueCount() != 2 {
		t.Errorf("got %v from %d queues", got, w.QueueCount())
	}
	if first.Pending || !second.Pending {
		t.Error("only a state that is queued by Merge should be pending")
	}
}

func TestCollectDropsWhatCannotBeRead(t *testing.T) {
	w := newWorld(t)
	s := w.entry
	inner, lost := s.NewObject(1, w.Terms.Constant(0)), s.NewObject(2, w.Terms.Constant(0))
	s.SetContent(w.values[gParam], inner)
	s.Share(lost)
	s.Constrain(w.values[nParam], summary.Exactly(4))
	s.Constrain(fieldOf(w.values[gParam], "fd"), summary.Exactly(3))
	s.Top().Block = flowtest.Instrs[*ssa.Call](w.Fn)[2].Block() // f.Read(); g.Read()
	s.Top().Next = 1
	w.Collect(s)
	if got := s.Top().Registers; len(got) != 1 || got[0].Term != w.values[gParam] {
		t.Errorf("got the registers %v, want only g", got)
	}
	if s.Content(inner) == nil || s.Content(lost) != nil || len(s.Shared) > 0 {
		t.Errorf("got %v, want only the objects that g leads to", s)
	}
	if !s.RangeOf(w.values[nParam]).IsAny() || s.RangeOf(fieldOf(w.values[gParam], "fd")).IsAny() {
		t.Errorf("got %v, want a constraint on g.fd and none on n", s)
	}
	if s.Ob.Handle.Live != w.Epoch {
		t.Error("the handle was not reached")
	}
}

func TestCollectDropsOldConstraintsThatCanBeSpared(t *testing.T) {
	w := newWorld(t)
	s, c := w.entry, w.values[connParam]
	s.Constrain(fieldOf(c, "tested"), summary.True)
	s.MarkTestedBefore()
	w.Watch("open")
	s.Constrain(fieldOf(c, "open"), summary.True)
	s.Constrain(w.values[flagParam], summary.True)
	for i := range 100 {
		s.Constrain(fieldOf(c, fmt.Sprint("f", i)), summary.True)
	}
	w.Collect(s)
	for _, kept := range []*term.Term{fieldOf(c, "tested"), fieldOf(c, "open"), w.values[flagParam], fieldOf(c, "f99")} {
		if s.RangeOf(kept).IsAny() {
			t.Errorf("the constraint on %v was dropped", kept)
		}
	}
	if !s.RangeOf(fieldOf(c, "f0")).IsAny() || len(s.Constraints) != 48 {
		t.Errorf("%d constraints are left, want 48 without the oldest", len(s.Constraints))
	}
}
