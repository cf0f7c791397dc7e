package proptest

import (
	"flag"
	"testing"

	"github.com/pairlint/pairlint/analyzer"
)

var (
	seed     = flag.Uint64("seed", 1, "the seed of the random functions")
	count    = flag.Int("functions", 300, "how many functions to compare")
	only     = flag.Int("only", -1, "compare just function F`number` of the seed and features")
	show     = flag.Int("show", 5, "how many disagreements to list")
	keep     = flag.String("keep", "", "a new `directory` in which to leave the analysed module")
	features = All
)

func init() { flag.Var(&features, "features", "a `list` of what functions may do") }

func TestAnalyzerAgreesWithExecution(t *testing.T) {
	sample := chosenSample(t, features)
	t.Logf("-seed=%d -features=%v: comparing %v", *seed, features, sample)
	t.Logf("replaced: %v", sample.Replaced)

	dir := *keep
	if dir == "" {
		dir = t.TempDir()
	}
	found, err := Analyze(t.Context(), dir, sample.Funcs, analyzer.New)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range found.Elsewhere {
		t.Errorf("finding outside the generated functions: %s", text)
	}
	disagreements := Compare(sample, found.ByFunc)
	for _, d := range disagreements[:min(*show, len(disagreements))] {
		t.Errorf("\n%v", d)
	}
	if len(disagreements) > 0 {
		t.Errorf("%d of %d functions disagree", len(disagreements), len(sample.Funcs))
	}
}

func chosenSample(t *testing.T, features Features) *Sample {
	if *only >= 0 {
		funcs := []Func{Generate(*seed, *only, features)}
		outcomes, err := Execute(t.Context(), funcs)
		if err != nil {
			t.Fatal(err)
		}
		if why := outcomes[0].Undecided; why != "" {
			t.Fatalf("cannot be judged: %s\n%s", why, funcs[0].Source)
		}
		return &Sample{Funcs: funcs, Outcomes: outcomes}
	}
	sample, err := NewSample(t.Context(), *seed, *count, features)
	if err != nil {
		t.Fatal(err)
	}
	if lacks := sample.Lacks(features); len(lacks) > 0 {
		t.Errorf("the sample has no %v; raise -n", lacks)
	}
	return sample
}
