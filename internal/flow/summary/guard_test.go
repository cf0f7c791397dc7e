package summary_test

import (
	"go/token"
	"math/rand/v2"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// values are what the random guards speak of. Each pair differs in another part of a Cond.
var values = []summary.Cond{
	{Root: summary.Param}, {Root: summary.Param, Len: true}, {Root: summary.Param, Field: "n"}, {Root: summary.Result},
}

func randomGuard(r *rand.Rand) summary.Guard {
	ops := []token.Token{token.EQL, token.NEQ, token.LSS, token.GEQ}
	var g summary.Guard
	for _, c := range values {
		if r.IntN(2) == 0 {
			c.Range = summary.Satisfying(ops[r.IntN(len(ops))], r.Int64N(3)-1)
			g = append(g, c)
		}
	}
	return g
}

// holds evaluates g at a point: a number whose digits in base 5 give each of the values, from -2 to 2.
func holds(g summary.Guard, point int) bool {
	for _, value := range values {
		for _, c := range g {
			same := c.Root == value.Root && c.Len == value.Len && c.Field == value.Field
			if same && !c.Range.Has(int64(point%5-2)) {
				return false
			}
		}
		point /= 5
	}
	return true
}

func TestGuardsAgreeWithTheirMeaning(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	merges := 0
	for range 1000 {
		g, o := randomGuard(r), randomGuard(r)
		joined := g.Join(o)
		merged, ok := g.Merge(o)
		if ok {
			merges++
		}
		overlap := false
		for point := range 5 * 5 * 5 * 5 {
			inG, inO := holds(g, point), holds(o, point)
			overlap = overlap || inG && inO
			either := inG || inO
			if either && !holds(joined, point) {
				t.Fatalf("{%v} joined with {%v} is {%v}, which loses a point", g, o, joined)
			}
			if ok && holds(merged, point) != either {
				t.Fatalf("{%v} merged with {%v} is {%v}, which is not exact", g, o, merged)
			}
		}
		if g.Overlaps(o) != overlap {
			t.Fatalf("{%v} overlaps {%v} = %t", g, o, !overlap)
		}
	}
	if merges < 100 {
		t.Errorf("only %d pairs merged, which shows too little", merges)
	}
}

func arg(i int, in summary.Range) summary.Cond {
	return summary.Cond{Root: summary.Param, Index: i, Range: in}
}

func TestMerge(t *testing.T) {
	type guard = summary.Guard
	no, yes := summary.False, summary.True
	tests := []struct {
		name string
		g, o guard
		want string // "" if they do not merge
	}{
		{"one implies the other", guard{arg(0, no), arg(1, no)}, guard{arg(1, no)}, "if arg1 is 0"},
		{"neighbours", guard{arg(0, no), arg(1, no)}, guard{arg(0, yes), arg(1, no)}, "if arg0 is 0..1 and arg1 is 0"},
		{"complements", guard{arg(0, no)}, guard{arg(0, summary.NonZero())}, "always"},
		{"around zero", guard{arg(0, summary.Exactly(-1))}, guard{arg(0, yes)}, "if arg0 is -1..1 not 0"},
		{"a gap", guard{arg(0, yes)}, guard{arg(0, summary.Exactly(3))}, ""},
		{"two differences", guard{arg(0, no), arg(1, no)}, guard{arg(0, yes), arg(1, yes)}, ""},
		{"other values", guard{arg(0, no)}, guard{arg(1, no)}, ""},
	}
	for _, test := range tests {
		got := ""
		if merged, ok := test.g.Merge(test.o); ok {
			got = merged.String()
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestOfIsAboutTheValueItself(t *testing.T) {
	g := summary.Guard{{Root: summary.Param, Len: true, Range: summary.False}, arg(1, summary.True)}
	if !g.Of(summary.Param, 0).IsAny() || !g.Of(summary.Param, 1).Equal(summary.True) {
		t.Errorf("{%v} says %v of arg0 and %v of arg1", g, g.Of(summary.Param, 0), g.Of(summary.Param, 1))
	}
}
