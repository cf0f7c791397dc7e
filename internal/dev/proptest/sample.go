package proptest

import (
	"context"
	"fmt"
	"slices"

	"github.com/pairlint/pairlint/internal/report/finding"
)

// A Sample is a set of functions whose faults are known from running them.
type Sample struct {
	Funcs    []Func
	Outcomes []Outcome      // parallel to Funcs
	Replaced map[string]int // how many other functions were passed over, by reason
}

// NewSample returns the first n functions of a seed that can be judged.
func NewSample(ctx context.Context, seed uint64, n int, features Features) (*Sample, error) {
	s := &Sample{Replaced: map[string]int{}}
	for next := 0; len(s.Funcs) < n; {
		if next > 10*n+100 {
			return nil, fmt.Errorf("only %d of %d functions can be judged: %v", len(s.Funcs), next, s.Replaced)
		}
		// A build costs far more than a function, so ask for some to spare.
		batch := make([]Func, (n-len(s.Funcs))*4/3+20)
		for i := range batch {
			batch[i] = Generate(seed, next, features)
			next++
		}
		outcomes, err := Execute(ctx, batch)
		if err != nil {
			return nil, err
		}
		for i := 0; i < len(batch) && len(s.Funcs) < n; i++ {
			s.add(batch[i], outcomes[i], features)
		}
	}
	return s, nil
}

func (s *Sample) add(f Func, o Outcome, features Features) {
	doubles := slices.ContainsFunc(o.Faults, func(f Fault) bool { return f.Check == finding.DoubleRelease })
	switch {
	case o.Undecided != "":
		s.Replaced[o.Undecided]++
	case doubles && !features.Has(Doubles):
		s.Replaced["double release"]++
	default:
		s.Funcs, s.Outcomes = append(s.Funcs, f), append(s.Outcomes, o)
	}
}

// Count returns the number of faults that a check should report.
func (s *Sample) Count(check string) int {
	n := 0
	for _, o := range s.Outcomes {
		for _, f := range o.Faults {
			if f.Check == check {
				n++
			}
		}
	}
	return n
}

// Lacks names what features switches on and the sample has none of. Agreement
// on such a sample says nothing about those.
func (s *Sample) Lacks(features Features) []string {
	var lacks []string
	for _, check := range []string{finding.Leak, finding.PanicLeak} {
		if s.Count(check) == 0 {
			lacks = append(lacks, check)
		}
	}
	var has Features
	if s.Count(finding.DoubleRelease) > 0 {
		has = Doubles
	}
	for _, f := range s.Funcs {
		has |= f.Uses
	}
	for i, name := range featureNames {
		if features.Has(1<<i) && !has.Has(1<<i) {
			lacks = append(lacks, name)
		}
	}
	return lacks
}

// String gives the size of the sample.
func (s *Sample) String() string {
	runs, clean := 0, 0
	for _, o := range s.Outcomes {
		runs += o.Runs
		if len(o.Faults) == 0 {
			clean++
		}
	}
	return fmt.Sprintf("%d functions (%d faultless) in %d runs: %d leaks, %d panic-leaks, %d double releases",
		len(s.Funcs), clean, runs, s.Count(finding.Leak), s.Count(finding.PanicLeak), s.Count(finding.DoubleRelease))
}
