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

	"github.com/pairlint/pairlint/internal/code/headers"
	"github.com/pairlint/pairlint/internal/driver/gaps"
	"github.com/pairlint/pairlint/internal/driver/vettool"
	"github.com/pairlint/pairlint/internal/gocmd"
	"github.com/pairlint/pairlint/internal/report"
)

// A Run describes one analysis of some packages.
type Run struct {
	Request  vettool.Request
	Tags     string
	Patterns []string // empty for everything at or below the directory
	// MayBeEmpty says that the caller goes through the modules itself, and the run is for one that may have no package.
	MayBeEmpty bool
	// Stderr receives what the go command says, such as compile errors.
	Stderr io.Writer
	// Progress, if not nil, is called after each package of a slow run, dependencies included.
	Progress func(done, total int)
}

// An Outcome is what a [Run] found.
type Outcome struct {
	// Records has one for each package that was asked for and analysed, with its
	// test files, and one for its external tests.
	Records  []*vettool.Record
	Packages int      // that were asked for and load
	Files    []string // of those packages
	// Errors say what could not be analysed; Warnings what was passed over.
	Errors, Warnings []string
}

// Do performs the run. An error means that nothing was analysed.
func (r Run) Do(ctx context.Context) (*Outcome, error) {
	config := r.Request.Rules
	l, err := gocmd.Build{Dir: r.Request.Dir, Tags: r.Tags}.Load(ctx, r.Patterns, !r.MayBeEmpty)
	if err != nil {
		return nil, err
	}
	out := new(Outcome)
	gap, err := l.CgoGap(ctx, config.Excluded)
	switch {
	case err != nil:
		return nil, err
	case gap != nil && gap.Unasked:
		out.Errors = append(out.Errors, gap.Message)
	case gap != nil:
		out.Warnings = append(out.Warnings, gap.Message)
	}
	if !r.MayBeEmpty {
		out.Errors = append(out.Errors, l.Unmatched...)
	}
	if r.Request.Cgo, err = headers.Scan(ctx, l); err != nil {
		return nil, err
	}

	t := newTargets(l.Packages)
	if err := r.ask(ctx, l, t); err != nil {
		return nil, err
	}
	out.add(t)
	out.Warnings = slices.Concat(out.Warnings,
		gaps.LeftOut(l, config, !r.MayBeEmpty),
		gaps.UnmatchedRules(ctx, l, r.Request.Cgo, config),
		gaps.Texts(l.Dir, config.Misfits(t.fits, true)))
	return out, nil
}

// ask gets the answers of t, with a second run of go vet if the cache spoils the first.
func (r Run) ask(ctx context.Context, l *gocmd.Listing, t *targets) error {
	if len(t.paths) == 0 {
		return nil
	}
	// One package that does not load makes go vet drop all of them.
	patterns := l.Patterns
	if len(t.loadErrors) > 0 {
		patterns = t.paths
	}
	progress := newProgress(r.Progress, l.Packages)
	take := func(record *vettool.Record) {
		t.take(record)
		progress.update(t.heard)
	}
	request := r.Request
	request.Insist = t.foreign
	ok, err := vet(ctx, l.Build, &request, patterns, r.Stderr, take)
	if err == nil && t.worthRetry(ok, request.Rules.Spelling()) {
		request.Retry, request.Insist = true, slices.Concat(t.foreign, t.unanswered())
		ok, err = vet(ctx, l.Build, &request, patterns, r.Stderr, take)
	}
	t.failed = !ok
	return err
}

// add takes in the answers of t, and says what is missing from them.
func (out *Outcome) add(t *targets) {
	out.Packages, out.Files, out.Records = len(t.paths), t.files, t.answers()
	out.Errors = append(out.Errors, t.loadErrors...)
	missing := t.missing()
	if t.failed && len(missing) == 0 {
		out.Errors = append(out.Errors, "go vet failed")
	}
	var faults []string
	for _, record := range out.Records {
		faults = append(faults, record.Faults...)
		out.Warnings = append(out.Warnings, record.Warnings...)
	}
	slices.Sort(faults)
	out.Errors = append(out.Errors, slices.Compact(faults)...)
	if missing = slices.Concat(t.broken, missing); len(missing) > 0 {
		out.Errors = append(out.Errors, fmt.Sprintf("%s not analysed: %s", report.Count(len(missing), "package"), report.Abridge(missing)))
	}
}
