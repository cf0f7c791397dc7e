package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pairlint/pairlint/internal/report"
)

// The checks that can show a missing release.
const (
	leak      = "leak"
	panicLeak = "panic-leak"
)

// A verdict says whether pairlint reported the deletion of a release.
type verdict struct {
	*release
	reported bool
}

// A judge attributes new findings to deletions, as the package comment describes.
type judge struct {
	before []report.Finding // with nothing deleted
	lint   func(ctx context.Context, deleted []*release) ([]report.Finding, error)

	verdicts []verdict
	runs     int
}

// settle gives each release of a batch a verdict, or else names it in the error.
func (j *judge) settle(ctx context.Context, batch []*release) error {
	if len(batch) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	j.runs++
	after, err := j.lint(ctx, batch)
	if err != nil && len(batch) == 1 {
		return fmt.Errorf("without %v: %w", batch[0], err)
	}
	if err != nil {
		return j.halve(ctx, batch)
	}
	unclaimed := newLeaks(j.before, after)
	if len(batch) == 1 {
		j.verdicts = append(j.verdicts, verdict{batch[0], len(unclaimed) > 0})
		return nil
	}

	var silent []*release
	for _, r := range batch {
		if slices.ContainsFunc(unclaimed, r.fn.holds) {
			unclaimed = slices.DeleteFunc(unclaimed, r.fn.holds)
			j.verdicts = append(j.verdicts, verdict{r, true})
		} else {
			silent = append(silent, r)
		}
	}
	switch {
	case len(unclaimed) == 0:
		for _, r := range silent {
			j.verdicts = append(j.verdicts, verdict{r, false})
		}
		return nil
	case len(silent) < len(batch): // what is unclaimed may come from a deletion that has its verdict
		return j.settle(ctx, silent)
	}
	return j.halve(ctx, batch)
}

func (j *judge) halve(ctx context.Context, batch []*release) error {
	middle := len(batch) / 2
	return errors.Join(j.settle(ctx, batch[:middle]), j.settle(ctx, batch[middle:]))
}

// newLeaks returns the leaks of after that are not in before. A deletion keeps lines, but not columns. A panic-leak
// that has become a leak is new.
func newLeaks(before, after []report.Finding) (leaks []report.Finding) {
	type key struct {
		file, check, pair string
		line              int
	}
	keyOf := func(f report.Finding) key { return key{f.Start.File, f.Check, f.Pair, f.Start.Line} }
	old := map[key]int{}
	for _, f := range before {
		old[keyOf(f)]++
	}
	for _, f := range after {
		if f.Check != leak && f.Check != panicLeak {
			continue
		}
		if old[keyOf(f)]--; old[keyOf(f)] < 0 {
			leaks = append(leaks, f)
		}
	}
	return leaks
}
