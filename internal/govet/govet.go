// Package govet runs go vet with this executable as its tool, and gathers the
// records of the packages that were asked for.
//
// The go command supplies the scheduling, the bound on memory and the cache.
package govet

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/gocmd"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/vettool"
)

// A Run describes one analysis of some packages.
type Run struct {
	Request  vettool.Request
	Tags     string
	Patterns []string // empty for everything at or below the directory
	// MayBeEmpty says that a pattern that matches no package is no error.
	MayBeEmpty bool
	// Stderr receives what the go command says, such as compile errors.
	Stderr io.Writer
	// Progress, if not nil, is called after each package, dependencies included.
	Progress func(done, total int)
}

// An Outcome is what a [Run] found.
type Outcome struct {
	// Records has one for each package that was asked for and analysed, with its
	// test files, and one for its external tests.
	Records  []*vettool.Record
	Packages int      // that were asked for and load
	Files    []string // of those packages
	// Errors say what could not be analysed; Warnings what was left out on request.
	Errors, Warnings []string
}

// Do performs the run. An error means that nothing was analysed.
func (r Run) Do(ctx context.Context) (*Outcome, error) {
	build := gocmd.Build{Dir: r.Request.Dir, Tags: r.Tags}
	env, err := build.Env(ctx)
	if err != nil {
		return nil, err
	}
	if len(r.Patterns) == 0 || slices.Equal(r.Patterns, []string{"./..."}) {
		r.Patterns = env.Everything(build.Dir)
	}
	pkgs, notes, err := build.List(ctx, r.Patterns)
	if err != nil {
		return nil, err
	}
	out := new(Outcome)
	gap, err := build.CgoGap(ctx, env, r.Patterns, r.Request.Rules.Excluded)
	switch {
	case err != nil:
		return nil, err
	case gap != nil && gap.Unasked:
		out.Errors = append(out.Errors, gap.Message)
	case gap != nil:
		out.Warnings = append(out.Warnings, gap.Message)
	}
	for _, note := range notes {
		if unmatched, ok := strings.CutPrefix(note, "go: warning: "); ok && strings.HasSuffix(note, "matched no packages") && !r.MayBeEmpty {
			out.Errors = append(out.Errors, unmatched)
		}
	}

	t := newTargets(pkgs)
	out.Packages, out.Files = len(t.paths), t.files
	out.Errors = append(out.Errors, t.loadErrors...)
	if len(t.paths) > 0 {
		if err := r.analyse(ctx, build, t, out); err != nil {
			return nil, err
		}
	}
	if missing := append(t.broken, t.missing()...); len(missing) > 0 {
		out.Errors = append(out.Errors, fmt.Sprintf("%s not analysed: %s", report.Count(len(missing), "package"), report.Abridge(missing)))
	}
	return out, nil
}

func (r Run) analyse(ctx context.Context, build gocmd.Build, t *targets, out *Outcome) error {
	// One package that does not load makes go vet drop all of them.
	patterns := r.Patterns
	if len(t.loadErrors) > 0 {
		patterns = t.paths
	}
	r.Request.Insist = t.foreign
	ok, err := r.vet(ctx, build, patterns, t)
	if err == nil && t.worthRetry(ok, r.Request.Rules.Spelling()) {
		r.Request.Retry, r.Request.Insist = true, slices.Concat(t.foreign, t.unanswered())
		ok, err = r.vet(ctx, build, patterns, t)
	}
	if err != nil {
		return err
	}
	if !ok && len(t.missing()) == 0 {
		out.Errors = append(out.Errors, "go vet failed")
	}
	out.Records = t.answers()
	var faults []string
	for _, record := range out.Records {
		faults = append(faults, record.Faults...)
		out.Warnings = append(out.Warnings, record.Warnings...)
	}
	slices.Sort(faults)
	out.Errors = append(out.Errors, slices.Compact(faults)...)
	return nil
}
