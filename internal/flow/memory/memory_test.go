package memory_test

import (
	"testing"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

func param(i int) *term.Term {
	t := newTable().Symbol(uint64(100 + i))
	t.Place = &summary.Place{Root: summary.Param, Index: i}
	return t
}

func field(name string) *summary.Step { return &summary.Step{Kind: summary.Field, Name: name} }

const source = `
type queue struct{ closed, fixed bool }

func (q *queue) close() { q.closed = true }

func use(q *queue, i int) bool { return q.closed && q.fixed }

func outer() (done bool, n int) {
	func() { done = n > 0 }()
	return
}
`

// A world is a heap, with a state at the entry of use.
type world struct {
	*memory.Heap
	*testing.T
	pkg *flowtest.Package
	s   *state.State
}

// A client implements the only call up that a heap may make. Any other one panics.
type client struct{ state.Relevance }

func (client) MayRelease(*state.State, *term.Term) bool { return false }

func newWorld(t *testing.T, goal state.Goal) *world {
	p := flowtest.New(t, source)
	fn := p.Func("use")
	w := &world{T: t, pkg: p}
	run := &state.Run{IR: p.IR, Model: p.Model, First: p.Engine.First, Terms: newTable(), Fn: fn, Goal: goal, Budget: 1000}
	w.Heap = &memory.Heap{Run: run, Relevance: client{}}
	w.s = new(state.Pool).Start(run.Terms, state.Frame{Body: p.IR.Body(fn), Block: fn.Blocks[0]})
	return w
}

func owing() state.Goal { return state.Goal{Pair: &rules.Pair{Name: "file"}} }

func at(pointer *term.Term, name string) *term.Term { return term.AddressOf(pointer, field(name), nil) }

func element(slice, index *term.Term) *term.Term {
	return term.AddressOf(slice, term.ElementStep, index)
}

func writing(names ...string) *summary.Writes {
	writes := new(summary.Writes)
	for _, name := range names {
		writes.Add(name)
	}
	return writes
}

// object returns a new object that is zero.
func (w *world) object() *term.Term {
	return w.s.NewObject(uint64(len(w.s.Memory)), w.Terms.Constant(0))
}

// set stores true at an address, and returns the address.
func (w *world) set(address *term.Term) *term.Term {
	w.Write(w.s, address, w.Terms.Boolean(true))
	return address
}

func (w *world) wantLoad(address, want *term.Term) {
	w.Helper()
	if got := w.Load(w.s, address); got != want {
		w.Errorf("%v holds %v, want %v", address, got, want)
	}
}

// wantKnown checks whether the flag at each address is known to be true or to be false.
func (w *world) wantKnown(want bool, addresses ...*term.Term) {
	w.Helper()
	for _, address := range addresses {
		in := w.s.RangeOf(w.Load(w.s, address))
		if known := in.IsZero() || !in.Has(0); known != want {
			w.Errorf("%v is known is %t, want %t, in %v", address, known, want, w.s)
		}
	}
}

func TestLoadGivesWhatWasWritten(t *testing.T) {
	w := newWorld(t, owing())
	p, value := param(0), newTable().Symbol(1)
	other, aliased := w.Load(w.s, at(at(p, "in"), "name")), w.Load(w.s, at(at(param(1), "in"), "file"))
	if got, want := other.String(), "arg0.in.name"; got != want || len(w.s.Memory) > 0 {
		t.Errorf("a first load gives %s and leaves %v, want %s and no cell", got, w.s, want)
	}
	w.Write(w.s, at(at(p, "in"), "file"), value)
	w.wantLoad(at(at(p, "in"), "file"), value)
	w.wantLoad(at(at(p, "in"), "name"), other)
	if got := w.Load(w.s, at(at(param(1), "in"), "file")); got.String() != aliased.String() {
		t.Errorf("a write through one parameter shows through another, as %v", got)
	}
	w.wantLoad(at(w.object(), "file"), w.Terms.Constant(0))
}

func TestWriteThroughNilIsLost(t *testing.T) {
	w := newWorld(t, owing())
	if w.set(at(w.Terms.Constant(0), "open")); len(w.s.Memory) > 0 {
		t.Errorf("got %v, want no cell", w.s)
	}
}

func TestUnknownIndexPicksTheHandle(t *testing.T) {
	w := newWorld(t, owing())
	files, handle, other := w.object(), newTable().Symbol(1), newTable().Symbol(2)
	w.s.Ob = state.Obligation{Handle: handle, Count: 1, At: w.Fn.Blocks[0].Instrs[0]}
	w.Write(w.s, element(files, w.Terms.Constant(0)), other)
	w.Write(w.s, element(files, w.Terms.Constant(1)), handle)
	w.wantLoad(element(files, w.Terms.Constant(0)), other)
	w.wantLoad(element(files, w.Terms.Constant(1)), handle)
	if w.s.Ob.Vague {
		t.Error("a constant index made the obligation vague")
	}
	w.wantLoad(element(files, w.Terms.AnyIndex()), handle)
	if ob := w.s.Ob; !ob.Vague || ob.Element != (state.Element{Picked: true, Later: true}) {
		t.Errorf("the obligation is %v, want it vague and picked after another element", ob)
	}
}

func TestStoreAtUnknownIndexMayReplaceAnElement(t *testing.T) {
	w := newWorld(t, owing())
	files, handle := w.object(), newTable().Symbol(1)
	w.s.Ob = state.Obligation{Handle: handle, Count: 1}
	w.Write(w.s, element(files, w.Terms.Constant(0)), newTable().Symbol(2))
	w.Write(w.s, element(files, w.Terms.AnyIndex()), handle)
	w.wantLoad(element(files, w.Terms.Constant(0)), handle)
}

func TestUnknownIndexIsEveryInput(t *testing.T) {
	w := newWorld(t, state.Goal{Everything: true})
	files := w.object()
	for i := range 2 {
		w.Write(w.s, element(files, w.Terms.Constant(int64(i))), param(i))
	}
	if got, want := w.Load(w.s, element(files, w.Terms.AnyIndex())).String(), "oneof(arg0, arg1)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestResolve(t *testing.T) {
	w := newWorld(t, owing())
	conn, file := w.object(), newTable().Symbol(1)
	w.Write(w.s, at(conn, "file"), file)
	call := &state.Call{Args: []*term.Term{conn}}
	place := summary.Place{Root: summary.Param}.Then(*term.DerefStep, *field("file"))
	if got := w.Resolve(w.s, call, place); got != file {
		t.Errorf("%v is %v, want %v", place, got, file)
	}
	if place.Address = true; w.Resolve(w.s, call, place) != at(conn, "file") {
		t.Errorf("%v is not the address of the field", place)
	}
	if got := w.Resolve(w.s, call, summary.Place{Root: summary.Result}); got != nil {
		t.Errorf("a result is %v, want nil", got)
	}
}

func TestDesignates(t *testing.T) {
	w := newWorld(t, owing())
	locks, closing, free := param(0), summary.Method("Close"), summary.Release{Kind: summary.ByFunction, Name: "free"}
	handle := w.Load(w.s, element(locks, w.Terms.AnyIndex()))
	if got := w.Designates(w.s, handle, closing); got != memory.NotIt {
		t.Errorf("before the acquire: got %d, want NotIt", got)
	}
	w.s.Ob = state.Obligation{Handle: handle, Count: 1}
	variable := w.s.NewObject(1, handle)
	own := w.Load(w.s, element(locks, w.Terms.AnyIndex()))
	w.s.Adjust(own, w.Goal.Pair.Name, 1)
	embedded := w.Project(w.s, w.Load(w.s, handle), &summary.Step{Kind: summary.Field, Name: "Conn", Embedded: true}, nil)
	for _, test := range []struct {
		name  string
		value *term.Term
		key   summary.Release
		want  memory.Match
	}{
		{"the handle in an interface", &term.Term{Kind: term.Box, Base: handle}, free, memory.Surely},
		{"nil", w.Terms.Constant(0), closing, memory.NotIt},
		{"another value", param(1), closing, memory.NotIt},
		{"a method of its variable", variable, closing, memory.Surely},
		{"a function of its variable", variable, free, memory.NotIt},
		{"a promoted method", embedded, closing, memory.Surely},
		{"a method of a named field", w.Load(w.s, at(handle, "peer")), closing, memory.NotIt},
		{"an address inside it", element(handle, w.Terms.AnyIndex()), free, memory.Perhaps},
		{"another index", w.Load(w.s, element(locks, w.Terms.AnyIndex())), closing, memory.Perhaps},
		{"an index that was itself acquired", own, closing, memory.NotIt},
	} {
		if got := w.Designates(w.s, test.value, test.key); got != test.want {
			t.Errorf("%s: got %d, want %d", test.name, got, test.want)
		}
	}
}

func newTable() *term.Table { return new(term.Store).NewTable() }
