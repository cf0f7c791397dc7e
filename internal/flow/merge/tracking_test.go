package merge_test

import (
	"slices"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/merge"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

func TestAddTracksWhatAConditionIsComputedFrom(t *testing.T) {
	p := flowtest.New(t, `func use(a, b, c int) {
		if a+b > 3 { choice() }
		if a == 0 { choice() }
		if a == c { choice() }
	}`)
	fn := p.Func("use")
	var conditions []ssa.Value
	for _, test := range flowtest.Instrs[*ssa.If](fn) {
		conditions = append(conditions, test.Cond)
	}
	tracked := merge.NewTracking(p.Model, fn, false)
	if slices.ContainsFunc(conditions, tracked.Covers) {
		t.Error("a condition is covered from the start")
	}
	if !tracked.Add(conditions[0], merge.Exactly) || tracked.Add(conditions[0], merge.Exactly) {
		t.Error("Add should report a change the first time, and only then")
	}
	if !tracked.CoversAll(conditions[:2]) || !tracked.Covers(fn.Params[1]) {
		t.Error("the operands of the first condition, and another test of one, are not covered")
	}
	if tracked.Covers(conditions[2]) || tracked.CoversAll(conditions) {
		t.Error("a comparison with an untracked value is covered")
	}
}

func TestGuards(t *testing.T) {
	p := flowtest.New(t, `
		func tested(n, other int) { if n > 0 { choice() } }
		func compared(a, b int) { if a < b { choice() } }
		func length(xs []int) { if len(xs) == 0 { choice() } }
		func passed(err error) error { return err }
		func must(ok bool) { if !ok { panic("no") } }
		func indirect(n int, ok bool) { must(ok) }
		func many(a, b int, ok bool, c int, err error) {
			if a > 0 && b > 0 && ok && c > 0 && err != nil { choice() }
		}`)
	for name, want := range map[string][]int{
		"tested": {0}, "compared": nil, "length": {0}, "passed": {0}, "indirect": {1},
		"many": {0, 2, 4}, // the bool and the error, and then the first of the others
	} {
		if got := merge.NewTracking(p.Model, p.Func(name), true).Guards; !slices.Equal(got, want) {
			t.Errorf("%s has the guards %v, want %v", name, got, want)
		}
		if got := merge.NewTracking(p.Model, p.Func(name), false).Guards; got != nil {
			t.Errorf("%s has the guards %v without seeding", name, got)
		}
	}

	fn := p.Func("many")
	tracked := merge.NewTracking(p.Model, fn, true)
	tracked.AddGuard(fn, summary.Cond{Root: summary.Param, Index: 1})
	if !slices.Equal(tracked.Guards, []int{0, 1, 2, 4}) || !tracked.Covers(fn.Params[1]) {
		t.Errorf("after adding parameter 1 the guards are %v", tracked.Guards)
	}
}
