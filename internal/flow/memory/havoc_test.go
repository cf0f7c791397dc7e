package memory_test

import (
	"testing"

	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

func TestCalleeChangesTheFieldsThatItWrites(t *testing.T) {
	w := newWorld(t, owing())
	input, private, shared := param(0), w.object(), w.object()
	w.s.Share(shared)
	for _, object := range []*term.Term{input, private, shared} {
		w.set(at(object, "busy"))
		w.set(at(object, "open"))
	}
	w.Havoc(w.s, nil, writing("busy"))
	w.wantKnown(false, at(input, "busy"), at(shared, "busy"))
	w.wantKnown(true, at(private, "busy"), at(input, "open"), at(shared, "open"))
}

func TestUnseenCalleeChangesWhatItIsGiven(t *testing.T) {
	w := newWorld(t, owing())
	given, other := param(0), param(1)
	for _, object := range []*term.Term{given, other} {
		w.set(at(object, "busy"))
		w.s.Constrain(w.Load(w.s, at(object, "tested")), summary.False)
	}
	w.Havoc(w.s, []*term.Term{given}, nil)
	w.wantKnown(false, at(given, "busy"), at(given, "tested"))
	w.wantKnown(true, at(other, "busy"), at(other, "tested"))
}

func TestHavocKeepsIdentities(t *testing.T) {
	w := newWorld(t, owing())
	server, handle := param(0), newTable().Symbol(1)
	w.s.Ob = state.Obligation{Handle: handle, Count: 1}
	w.Write(w.s, at(server, "file"), handle)
	conn := w.Load(w.s, at(server, "conn"))
	w.s.Constrain(conn, summary.NonZero())
	w.Havoc(w.s, []*term.Term{server}, &summary.Writes{All: true})
	w.wantLoad(at(server, "file"), handle)
	w.wantLoad(at(server, "conn"), conn)
}

func TestHavocFollowsTwoPointers(t *testing.T) {
	w := newWorld(t, owing())
	chain := []*term.Term{w.object()}
	for i := range 3 {
		chain = append(chain, w.object())
		w.Write(w.s, at(chain[i], "next"), chain[i+1])
		w.set(at(chain[i+1], "flag"))
	}
	w.Havoc(w.s, chain[:1], nil)
	w.wantKnown(false, at(chain[1], "flag"), at(chain[2], "flag"))
	w.wantKnown(true, at(chain[3], "flag"))
}

func TestLiteralOutOfSightAssignsAfterEachCall(t *testing.T) {
	w := newWorld(t, owing())
	literal := w.pkg.Func("outer").AnonFuncs[0]
	captured := map[string]*term.Term{}
	var free []*term.Term
	for _, v := range literal.FreeVars {
		captured[v.Name()] = w.object()
		free = append(free, captured[v.Name()])
	}
	w.HavocAssigned(w.s, literal, free)
	w.wantKnown(false, captured["done"])
	w.set(captured["done"])
	w.Havoc(w.s, nil, writing())
	w.wantKnown(false, captured["done"])
	w.wantKnown(true, captured["n"])
}

func TestHavocGlobals(t *testing.T) {
	w := newWorld(t, owing())
	written, tested, other := w.set(w.Terms.Global("p.A")), w.Terms.Global("p.B"), w.set(w.Terms.Global("p.C"))
	w.s.Constrain(w.Load(w.s, tested), summary.False)
	w.HavocGlobals(w.s, []string{"p.A", "p.B"})
	w.wantKnown(false, written, tested)
	w.wantKnown(true, other)
}

func TestUnlockingHavocsWhatWasLearntUnderTheLock(t *testing.T) {
	w := newWorld(t, owing())
	queue := w.Fn.Params[0].Type()
	learn := func(pointer *term.Term, index int) *term.Term {
		address := term.AddressOf(pointer, w.IR.FieldStep(queue, index), nil)
		w.s.Constrain(w.Load(w.s, address), summary.False)
		return address
	}
	before := learn(param(1), 0)
	w.s.Length, w.s.LockedAt = 5, 5
	q := param(0)
	closed, fixed := learn(q, 0), learn(q, 1)
	w.HavocShared(w.s)
	w.wantKnown(false, closed)
	w.wantKnown(true, fixed, before)
}
