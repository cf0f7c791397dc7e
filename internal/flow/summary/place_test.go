package summary_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

func TestComparePaths(t *testing.T) {
	type path = []summary.Step
	deref, element := summary.Step{Kind: summary.Deref}, summary.Step{Kind: summary.Element}
	a, b := summary.Step{Kind: summary.Field, Name: "a"}, summary.Step{Kind: summary.Field, Name: "b"}
	tests := []struct {
		name          string
		x, y          path
		prefix, whole bool
	}{
		{"pointers do not count", path{deref, a}, path{a, deref}, true, true},
		{"shorter", path{a}, path{a, element}, true, false},
		{"longer", path{a, b}, path{a}, false, false},
		{"another field", path{a}, path{b, a}, false, false},
	}
	for _, test := range tests {
		if prefix, whole := summary.ComparePaths(test.x, test.y); prefix != test.prefix || whole != test.whole {
			t.Errorf("%s: got %t, %t", test.name, prefix, whole)
		}
	}
}

func TestPlaces(t *testing.T) {
	global := summary.Place{Root: summary.Global, Global: "p.V"}
	wrap := summary.Step{Kind: summary.Wrap, Methods: []summary.Release{summary.Method("Close")}}
	tests := []struct {
		place      summary.Place
		text, name string
		depth      int
	}{
		{summary.Place{Root: summary.Param, Index: 1}, "arg1", "", 0},
		{summary.Place{Root: summary.Result}.Then(wrap), "result0{[.Close]}", "", 0},
		{global, "p.V", "p.V", 0},
		{global.Then(summary.FieldStep(conn), summary.Step{Kind: summary.Element}), "p.V.conn[]", "conn", 2},
	}
	for i, test := range tests {
		p := test.place
		if p.String() != test.text || summary.PlaceName(p) != test.name || p.Depth() != test.depth {
			t.Errorf("%s: prints as %v, with the name %q and depth %d", test.text, p, summary.PlaceName(p), p.Depth())
		}
		for j, other := range tests {
			if p.Equal(other.place) != (i == j) {
				t.Errorf("%v equals %v = %t", p, other.place, i != j)
			}
		}
	}
}

func TestReleasesAreOrderedByKindAndName(t *testing.T) {
	releases := []summary.Release{
		summary.Take, summary.Call, summary.PairKey(&rules.Pair{Name: "file"}), summary.Method("Stop"), summary.Method("Close"),
		{Kind: summary.ByFunction, Name: "C.free"},
	}
	slices.SortFunc(releases, summary.Release.Compare)
	if got, want := fmt.Sprint(releases), "[C.free .Close .Stop =file () takes]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if slices.ContainsFunc(releases, summary.Release.IsZero) || !(summary.Release{}).IsZero() {
		t.Error("IsZero does not hold for exactly the zero Release")
	}
}
