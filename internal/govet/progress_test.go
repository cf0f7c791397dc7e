package govet

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pairlint/pairlint/internal/gocmd"
)

func TestProgressCountsOnlyASlowRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var shown [][2]int
		listed := 0
		p := newProgress(func(done, total int) { shown = append(shown, [2]int{done, total}) }, func() ([]gocmd.Package, error) {
			listed++
			return []gocmd.Package{{ImportPath: "unsafe"}, {ImportPath: "a"}, {ImportPath: "b"}, {ImportPath: "c"}}, nil
		})
		heard := map[string]bool{"a": true}
		if p.update(heard); listed > 0 {
			t.Error("a quick run listed its packages")
		}
		time.Sleep(patience)
		for _, path := range []string{"b", "b_test", "c"} {
			heard[path] = true
			p.update(heard)
		}
		if want := [][2]int{{2, 3}, {2, 3}, {3, 3}}; !slices.Equal(shown, want) || listed != 1 {
			t.Errorf("showed %v after %d lists, want %v after one", shown, listed, want)
		}
	})
}
