package summary_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

func TestWritesNeverLoseAName(t *testing.T) {
	var callee, caller summary.Writes
	for i := range 300 {
		callee.Add(fmt.Sprint("field", i))
		caller.AddAll(&callee)
		if !caller.Has("field0") || !caller.Has(fmt.Sprint("field", i)) {
			t.Fatalf("a name is lost after %d", i+1)
		}
		if i < 10 && caller.Has("other") {
			t.Fatalf("%d names stand for all", i+1)
		}
	}
	if !caller.All || caller.Names != nil {
		t.Errorf("past the bound, All = %t with %d names", caller.All, len(caller.Names))
	}
}

func TestAnArgumentThatIsPassedOnCanBeWrittenAnywhere(t *testing.T) {
	w := &summary.Writes{Passed: 0b10}
	if w.Of(0).Has("x") || !w.Of(1).Has("x") {
		t.Errorf("through argument 0: %t, through argument 1: %t", w.Of(0).Has("x"), w.Of(1).Has("x"))
	}
	if unknown := (*summary.Writes)(nil); !unknown.Of(0).Has("x") {
		t.Error("code out of sight does not write")
	}
}

func TestGlobalsAreSortedAndSafeToShare(t *testing.T) {
	w := summary.Writes{Globals: append(make([]string, 0, 4), "p.B")}
	shared := w.Globals
	w.AddAll(&summary.Writes{All: true, Globals: []string{"p.A", "p.B", "p.C"}})
	if !slices.Equal(w.Globals, []string{"p.A", "p.B", "p.C"}) || shared[0] != "p.B" {
		t.Errorf("the globals are %v, and the earlier list is %v", w.Globals, shared)
	}
}
