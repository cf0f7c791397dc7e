package summary

import (
	"go/token"
	"math"
	"testing"
)

var comparisons = map[token.Token]func(x, n int64) bool{
	token.EQL: func(x, n int64) bool { return x == n },
	token.NEQ: func(x, n int64) bool { return x != n },
	token.LSS: func(x, n int64) bool { return x < n },
	token.LEQ: func(x, n int64) bool { return x <= n },
	token.GTR: func(x, n int64) bool { return x > n },
	token.GEQ: func(x, n int64) bool { return x >= n },
}

var points = []int64{math.MinInt64, -2, -1, 0, 1, 2, math.MaxInt64}

func sampleRanges() []Range {
	var ranges []Range
	for op := range comparisons {
		for _, n := range points {
			ranges = append(ranges, Satisfying(op, n))
		}
	}
	return ranges
}

func TestSatisfyingAgreesWithTheOperator(t *testing.T) {
	for op, holds := range comparisons {
		for _, n := range points {
			for _, x := range points {
				if got := Satisfying(op, n).Has(x); got != holds(x, n) {
					t.Errorf("Satisfying(%s, %d).Has(%d) = %t", op, n, x, got)
				}
			}
		}
	}
}

func TestMeetIsExactAndJoinLosesNothing(t *testing.T) {
	for _, a := range sampleRanges() {
		for _, b := range sampleRanges() {
			for _, x := range points {
				if got := a.Meet(b).Has(x); got != (a.Has(x) && b.Has(x)) {
					t.Errorf("%v.Meet(%v).Has(%d) = %t", a, b, x, got)
				}
				if (a.Has(x) || b.Has(x)) && !a.Join(b).Has(x) {
					t.Errorf("%v.Join(%v) lacks %d", a, b, x)
				}
			}
		}
	}
}

func TestMergedGuardsHoldExactlyWhenEitherDoes(t *testing.T) {
	for _, a := range sampleRanges() {
		for _, b := range sampleRanges() {
			if a.IsEmpty() || b.IsEmpty() {
				continue
			}
			merged, ok := Guard{{Root: Param, Range: a}}.Merge(Guard{{Root: Param, Range: b}})
			for _, x := range points {
				if ok && merged.Of(Param, 0).Has(x) != (a.Has(x) || b.Has(x)) {
					t.Errorf("%v merged with %v is %v, which is wrong at %d", a, b, merged, x)
				}
			}
		}
	}
}
