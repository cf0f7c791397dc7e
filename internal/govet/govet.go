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
	if err := gocmd.CheckRelease(env.GOVERSION); err != nil {
		return nil, err
	}
	if len(r.Patterns) == 0 || slices.Equal(r.Patterns, []string{"./..."}) {
		r.Patterns = env.Everything(build.Dir)
	}
	pkgs, notes, err := build.Find(ctx, r.Patterns)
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

	t, err := r.analyse(ctx, build, newTargets(pkgs))
	if err != nil {
		return nil, err
	}
	out.add(t)
	return out, nil
}

// analyse runs go vet on the targets that load, and returns them with their answers.
//
// One package that does not load makes go vet drop all of them. Finding those
// beforehand would be a good part of a run that is all cached, so it waits
// until go vet has failed without a word from any unit.
func (r Run) analyse(ctx context.Context, build gocmd.Build, found *targets) (*targets, error) {
	stderr := &heldWriter{to: r.Stderr}
	defer stderr.release()
	if len(found.loadErrors) == 0 {
		if err := r.ask(ctx, build, r.Patterns, found, stderr); err != nil || !found.failed || len(found.heard) > 0 {
			return found, err
		}
	}
	pkgs, err := build.List(ctx, r.Patterns)
	if err != nil {
		return nil, err
	}
	loaded := newTargets(pkgs)
	if len(loaded.loadErrors) == 0 && found.failed {
		return found, nil
	}
	stderr.discard() // it has the same errors
	return loaded, r.ask(ctx, build, loaded.paths, loaded, stderr)
}

// ask gets the answers of t, with a second run of go vet if the cache spoils the first.
func (r Run) ask(ctx context.Context, build gocmd.Build, patterns []string, t *targets, stderr *heldWriter) error {
	if len(t.paths) == 0 {
		return nil
	}
	progress := newProgress(r.Progress, func() ([]gocmd.Package, error) { return build.List(ctx, patterns) })
	take := func(record *vettool.Record) {
		stderr.release()
		t.take(record)
		progress.update(t.heard)
	}
	request := r.Request
	request.Insist = t.foreign
	ok, err := vet(ctx, build, &request, patterns, stderr, take)
	if err == nil && t.worthRetry(ok, request.Rules.Spelling()) {
		request.Retry, request.Insist = true, slices.Concat(t.foreign, t.unanswered())
		ok, err = vet(ctx, build, &request, patterns, stderr, take)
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
