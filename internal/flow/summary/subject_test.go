package summary_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

func randomEffect(r *rand.Rand) summary.Effect {
	flag := func() bool { return r.IntN(4) == 0 }
	e := summary.Effect{
		Delta: r.IntN(4) - 2, Vague: flag(), Escapes: flag(), Global: flag(), Lent: flag(), Unseen: flag(), Clears: flag(),
		Assumed: assumption.Set(r.Uint32()) & assumption.All,
		Holders: make([]summary.Place, 0, 8), // with room, so that an append in place would show
	}
	for i := range 3 {
		if flag() {
			e.Holders = append(e.Holders, summary.Place{Root: summary.Result, Index: i})
		}
	}
	return e
}

// canonical prints e with its holders in order.
func canonical(e summary.Effect) string {
	e.Holders = slices.SortedFunc(slices.Values(e.Holders), func(a, b summary.Place) int { return a.Index - b.Index })
	return e.String()
}

func TestUniteIsASemilattice(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		a, b, c := randomEffect(r), randomEffect(r), randomEffect(r)
		for law, sides := range map[string][2]summary.Effect{
			"idempotent":  {a.Unite(a), a},
			"commutative": {a.Unite(b), b.Unite(a)},
			"associative": {a.Unite(b).Unite(c), a.Unite(b.Unite(c))},
		} {
			if left, right := canonical(sides[0]), canonical(sides[1]); left != right {
				t.Fatalf("not %s for {%v}, {%v} and {%v}: {%s} and {%s}", law, a, b, c, left, right)
			}
		}
		if spare := a.Holders[:len(a.Holders)+1][len(a.Holders)]; spare.Root != 0 {
			t.Fatalf("Unite wrote %v into the holders of its receiver", spare)
		}
	}
}

func TestUnite(t *testing.T) {
	type effect = summary.Effect
	tests := []struct {
		a, b effect
		want string
	}{
		{effect{Delta: -1}, effect{Delta: -1}, "delta -1"},
		{effect{Delta: -1}, effect{}, "delta -1 vague"},
		{effect{Delta: 1}, effect{}, "delta +1 vague"},
		{effect{Delta: 1}, effect{Delta: -1}, "delta -1 vague"},
		{effect{Clears: true, Lent: true}, effect{Escapes: true}, "escapes lent"},
		{effect{Clears: true}, effect{Clears: true, Assumed: assumption.RunsLater}, "clears (assuming runs-later)"},
	}
	for _, test := range tests {
		if got := summary.Unite([]summary.Case{{Effect: test.a}, {Effect: test.b}}).String(); got != test.want {
			t.Errorf("{%v} united with {%v} is {%s}, want {%s}", test.a, test.b, got, test.want)
		}
	}
}

func TestWhatEachFieldOfAnEffectCountsFor(t *testing.T) {
	tests := []struct {
		effect           summary.Effect
		borrows, isEqual bool // to the zero effect
	}{
		{summary.Effect{Delta: -1}, false, false},
		{summary.Effect{Escapes: true}, false, false},
		{summary.Effect{Lent: true}, false, false},
		{summary.Effect{Unseen: true}, false, false},
		{summary.Effect{Holders: []summary.Place{{Root: summary.Result}}}, false, false},
		{summary.Effect{Vague: true}, true, false},
		{summary.Effect{Global: true}, true, false},
		{summary.Effect{Clears: true}, true, false},
		{summary.Effect{Assumed: assumption.NewOwner}, true, true},
	}
	for _, test := range tests {
		borrows, equal := test.effect.IsZero(), test.effect.Equal(summary.Effect{})
		if borrows != test.borrows || equal != test.isEqual {
			t.Errorf("{%v}: IsZero = %t, Equal = %t", test.effect, borrows, equal)
		}
	}
}
