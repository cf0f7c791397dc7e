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
		pkgs := []gocmd.Package{{ImportPath: "unsafe"}, {ImportPath: "a"}, {ImportPath: "b"}, {ImportPath: "c"}}
		p := newProgress(func(done, total int) { shown = append(shown, [2]int{done, total}) }, pkgs)
		heard := map[string]bool{"a": true}
		p.update(heard)
		time.Sleep(patience)
		for _, path := range []string{"b", "b_test", "c"} {
			heard[path] = true
			p.update(heard)
		}
		if want := [][2]int{{2, 3}, {2, 3}, {3, 3}}; !slices.Equal(shown, want) {
			t.Errorf("showed %v, want %v", shown, want)
		}
	})
}
