package state_test

import (
	"testing"

	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

func TestReaches(t *testing.T) {
	s, terms := newState()
	handle := newTable().Symbol(1)
	holding := func(name string, value *term.Term) *term.Term {
		return s.With(terms.Constant(0), term.Entry{Step: field(name), Value: value})
	}
	holder := s.NewObject(2, holding("file", handle))
	outer := s.NewObject(3, holding("inner", holder))
	cycle := s.NewObject(4, nil)
	s.SetContent(cycle, holding("next", cycle))
	if s.Reaches(holder) {
		t.Error("something holds the handle before the acquire")
	}
	s.Ob = state.Obligation{Handle: handle, Count: 1}
	for _, test := range []struct {
		name string
		term *term.Term
		want bool
	}{
		{"the handle", handle, true},
		{"an interface", &term.Term{Kind: term.Box, Base: handle}, true},
		{"an object", holder, true},
		{"an object further off", outer, true},
		{"a closure", &term.Term{Kind: term.Closure, Parts: []*term.Term{outer}}, true},
		{"the address of its field", term.AddressOf(holder, field("file"), nil), true},
		{"the address of another field", term.AddressOf(holder, field("name"), nil), false},
		{"a field of the handle", deref(handle).Derive(term.Field, field("fd"), nil, 0), false},
		{"a cycle without it", cycle, false},
	} {
		if got := s.Reaches(test.term); got != test.want {
			t.Errorf("%s: got %t, want %t", test.name, got, test.want)
		}
	}
	s.SetContent(holder, s.With(s.Content(holder), term.Entry{Step: field("file"), Value: terms.Constant(0)}))
	if s.Reaches(outer) {
		t.Error("an object still holds the handle after its field was cleared")
	}
}

func TestCopyAndWholeAreTheHandleOnlyIfTheObligationSaysSo(t *testing.T) {
	s, _ := newState()
	whole := param(0)
	s.Ob.Handle = term.AddressOf(whole, field("refs"), nil)
	if s.IsHandle(whole) || s.IsHandle(deref(s.Ob.Handle)) {
		t.Error("a plain handle has other forms")
	}
	s.Ob.Loose, s.Ob.ByMethod = true, true
	if !s.IsHandle(whole) || !s.IsHandle(deref(s.Ob.Handle)) || s.IsHandle(param(1)) {
		t.Error("the object and the copy should be the handle, and another object not")
	}
}

func TestCarrierIsNoHolder(t *testing.T) {
	s, _ := newState()
	s.Ob.Handle = newTable().Symbol(1)
	ctx := newTable().Symbol(2)
	ctx.Carried = s.Ob.Handle
	if !s.Carries(ctx) || s.Reaches(ctx) {
		t.Errorf("Carries is %t and Reaches %t, want true and false", s.Carries(ctx), s.Reaches(ctx))
	}
}

func TestLargeAggregateKeepsTheHandle(t *testing.T) {
	s, terms := newState()
	s.Ob = state.Obligation{Handle: newTable().Symbol(1), Count: 1}
	array := s.With(terms.Constant(0), term.Entry{Step: term.ElementStep, Index: terms.Constant(0), Value: s.Ob.Handle})
	for i := range int64(200) {
		array = s.With(array, term.Entry{Step: term.ElementStep, Index: terms.Constant(i + 1), Value: terms.Constant(7)})
	}
	if len(array.Entries) > 50 || term.RestOf(array).IsZero() {
		t.Errorf("it has %d entries over %v, want fewer over an unknown rest", len(array.Entries), term.RestOf(array))
	}
	slice := s.NewObject(2, array)
	if !s.HasHandleAsElement(slice) || s.Admits(terms.LengthOf(slice), summary.False) {
		t.Error("the slice has lost the handle, or may be empty")
	}
}

func TestIsInVariable(t *testing.T) {
	s, _ := newState()
	s.Ob.Handle = newTable().Symbol(1)
	holder := s.NewObject(2, s.Ob.Handle)
	if s.IsInVariable() {
		t.Error("code can come by an object that no register holds")
	}
	if s.Share(holder); !s.IsInVariable() {
		t.Error("code out of sight cannot come by a shared object")
	}
}
