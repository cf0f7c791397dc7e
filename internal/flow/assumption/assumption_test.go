package assumption_test

import (
	"slices"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/assumption"
)

func TestEachConstantHasItsRowAndGroup(t *testing.T) {
	const ending, closing, suspecting = assumption.Ending, assumption.Closing, assumption.Suspecting
	tests := []struct {
		set   assumption.Set
		name  string
		group assumption.Set
	}{
		{assumption.NewOwner, "new-owner", ending},
		{assumption.FieldReleased, "field-released", ending},
		{assumption.CalleeReleases, "callee-releases", ending},
		{assumption.HolderReleases, "holder-releases", ending},
		{assumption.RunsLater, "runs-later", ending},
		{assumption.EveryElement, "every-element", ending},
		{assumption.SameHandle, "same-handle", ending},
		{assumption.CallerReleases, "caller-releases", ending},
		{assumption.EndedElsewhere, "ended-elsewhere", ending},
		{assumption.HoldsNothing, "holds-nothing", ending},
		{assumption.StateDecides, "state-decides", ending},
		{assumption.ErrorIsSet, "error-is-set", closing},
		{assumption.StatusIsSuccess, "status-is-success", closing},
		{assumption.LookupSucceeds, "lookup-succeeds", closing},
		{assumption.NoHiddenWrite, "no-hidden-write", closing},
		{assumption.CheckHolds, "check-holds", closing},
		{assumption.LooksLikeAcquire, "looks-like-acquire", suspecting},
		{assumption.OnlyBorrows, "only-borrows", suspecting},
	}
	var all assumption.Set
	for _, test := range tests {
		all |= test.set
		rows := slices.Collect(test.set.Rows())
		if len(rows) != 1 || rows[0].Name != test.name || rows[0].Reason == "" {
			t.Errorf("%s has the rows %v", test.name, rows)
		}
		for _, group := range []assumption.Set{ending, closing, suspecting} {
			if in := group&test.set != 0; in != (group == test.group) {
				t.Errorf("%s in {%v} = %t", test.name, group, in)
			}
		}
		if got := test.set.Excuses(); got != (test.group != suspecting) {
			t.Errorf("%s: Excuses() = %t", test.name, got)
		}
	}
	if all != assumption.All {
		t.Errorf("All is %#b, and the constants make %#b", uint32(assumption.All), uint32(all))
	}
}

func TestRowsComeInTheOrderOfTheTable(t *testing.T) {
	set := assumption.OnlyBorrows | assumption.NewOwner | assumption.CheckHolds
	if got, want := set.String(), "new-owner check-holds only-borrows"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for row := range set.Rows() {
		if row.Name == "check-holds" {
			break // the runtime panics if Rows goes on
		}
	}
}

func TestTheEmptySetExcusesNothing(t *testing.T) {
	if none := assumption.Set(0); none.Excuses() || none.String() != "" {
		t.Errorf("Excuses() = %t, String() = %q", none.Excuses(), none)
	}
}
