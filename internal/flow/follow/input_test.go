package follow_test

import (
	"slices"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/follow"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

var first = summary.Place{Root: summary.Param}

func followFirst(t *testing.T, source, release string, deciders ...summary.Cond) *follow.Input {
	t.Helper()
	p := flowtest.New(t, source)
	return follow.FollowInput(p.Engine, p.Func("f"), first, summary.Method(release), deciders)
}

func TestInputCounts(t *testing.T) {
	for _, test := range []struct {
		name, source, release string
		want                  []int
	}{
		{"borrowed", `func f(a *File) { a.Read() }`, "Close", []int{1}},
		{"released", `func f(a *File) { a.Close() }`, "Close", []int{0}},
		{"released on some path", `func f(a *File) { if choice() { a.Close() } }`, "Close", []int{0, 1}},
		{"never nil", `func f(a *File) { if a != nil { a.Close() } }`, "Close", []int{0}},
		{"another value", `func f(a, b *File) { b.Close() }`, "Close", []int{1}},
		{"another release", `func f(a *File) { a.Close() }`, "Release", []int{1}},
		{"released twice, which is no fault here", `func f(a *File) { a.Close(); a.Close() }`, "Close", []int{-1}},
		{"retained", `func f(r *Ref) { r.Retain() }`, "Release", []int{2}},
		{"handed over", `var last *File; func f(a *File) { last = a }`, "Close", []int{1}},
	} {
		var got []int
		for _, o := range followFirst(t, test.source, test.release).Outcomes {
			got = append(got, o.Ob.Count)
			if o.Check != "" {
				t.Errorf("%s: an outcome has the check %s", test.name, o.Check)
			}
		}
		slices.Sort(got)
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: the counts are %v, want %v", test.name, got, test.want)
		}
	}
}

func TestInputGuards(t *testing.T) {
	const source = `func f(a *File, b, c, d, keep bool) { if !keep { a.Close() } }`
	in := followFirst(t, source, "Close", summary.Cond{Root: summary.Param, Index: 4})
	if len(in.Outcomes) != 2 {
		t.Fatalf("%d outcomes, want 2", len(in.Outcomes))
	}
	for _, o := range in.Outcomes {
		if mayBeFalse := o.Guard.Of(summary.Param, 4).Has(0); mayBeFalse != (o.Ob.Count == 0) {
			t.Errorf("the count is %d under %v", o.Ob.Count, o.Guard)
		}
	}
}

func TestInputReleasesFirst(t *testing.T) {
	for body, want := range map[string]bool{"m.Unlock(); m.Lock()": true, "m.Lock(); m.Unlock()": false} {
		if got := followFirst(t, "func f(m *Mutex) { "+body+" }", "Unlock").ReleasesFirst; got != want {
			t.Errorf("%s: ReleasesFirst = %t", body, got)
		}
	}
}
