package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/pairlint/pairlint/internal/cli/format"
	"github.com/pairlint/pairlint/internal/cli/revision"
	"github.com/pairlint/pairlint/internal/driver/direct"
	"github.com/pairlint/pairlint/internal/driver/job"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/report/baseline"
	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/rules"
)

// A target is some packages, and the directory that gives them their module and settings.
type target struct {
	dir        string
	patterns   []string
	mayBeEmpty bool
}

// A tally adds up the targets of a run.
type tally struct {
	report.Report
	stats         report.Stats
	packages      int
	accepted, old int // findings that are in the baseline, and not new
	stale         baseline.Gone
	tolerated     int // findings that are shown, and do not fail the run
	failsOnStale  bool
	partly        []report.Position // the findings that are shown, although the baseline accepts some of their exits
}

func (c *command) lint(ctx context.Context, targets []target) (int, error) {
	write, err := format.Named(c.format)
	if err != nil {
		return 0, err
	}
	if c.writeBaseline {
		return c.recordBaseline(ctx, targets[0])
	}
	if c.format == "text" && isTerminal(c.stdout) {
		write = format.Terminal(os.Getenv("NO_COLOR") == "")
	}
	if c.diff {
		write = func(io.Writer, *report.Report) error { return nil }
	}
	t, err := c.gatherAndMend(ctx, targets)
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	if err != nil {
		// A program that reads the output learns of the failure there too.
		t.Errors = append(t.Errors, err.Error())
	}
	for i, message := range t.Errors {
		t.Errors[i] = c.console.shorten(message)
	}
	if t.Summary = t.summary(); c.stats || c.format == "html" {
		t.Stats = &t.stats
	}
	if err := write(c.stdout, &t.Report); err != nil {
		return 0, err
	}
	if err := c.conclude(t); err != nil {
		return 0, err
	}
	switch {
	case len(t.Errors) > 0:
		return Incomplete, nil
	case len(t.Findings) > t.tolerated, t.failsOnStale:
		return Findings, nil
	}
	return Clean, nil
}

func (c *command) newTally() *tally {
	return &tally{Report: report.Report{Version: version(), Dir: c.dir, Root: cmp.Or(settings.Enclosing(c.dir, ".git"), c.dir)}}
}

// gather analyses the targets, and leaves in t the findings that are to be shown.
func (c *command) gather(ctx context.Context, j job.Job, targets []target, t *tally) error {
	var base *revision.Base
	rev, revFlag := c.base()
	if rev != "" {
		var err error
		if base, err = revision.Open(ctx, c.dir, rev); err != nil {
			return fmt.Errorf("%s: %w", revFlag, err)
		}
		defer base.Close()
	}
	for _, target := range targets {
		s, err := c.Load(target.dir)
		if err == nil {
			s.Rules, err = c.apply(s.Rules)
		}
		if err != nil {
			t.Errors = append(t.Errors, err.Error())
			continue
		}
		h := harvest{target: target, settings: s}
		h.files, h.found = c.analyse(ctx, j, target, s.Rules, t)
		if err := errors.Join(c.countStale(ctx, h, t), c.sift(ctx, h, base, t)); err != nil {
			return err
		}
	}
	report.Sort(t.Findings)
	t.Warnings = slices.Concat(t.Warnings, t.stats.UnreadC(), t.stats.GivenUp(c.dir))
	if base != nil && len(t.Findings) > 0 {
		for _, caveat := range base.Caveats {
			t.Warnings = append(t.Warnings, revFlag+": "+caveat)
		}
	}
	return nil
}

// analyse returns the files of target and their findings. It adds all else to t.
func (c *command) analyse(ctx context.Context, j job.Job, target target, config *rules.Config, t *tally) (files []string, found []report.Finding) {
	out := c.do(ctx, j, target, config, &t.Report)
	t.packages += out.Packages
	for _, record := range out.Records {
		found = append(found, record.Findings...)
		t.stats.Add(record.Stats)
	}
	report.Sort(found)
	report.Fingerprint(t.Root, found)
	return out.Files, found
}

// do does a job on target, and adds its errors and warnings to r.
func (c *command) do(ctx context.Context, j job.Job, target target, config *rules.Config, r *report.Report) *direct.Outcome {
	run, done := c.start(ctx, j, target, config)
	out, err := run.Do(ctx)
	done()
	if err != nil {
		out = &direct.Outcome{Errors: []string{err.Error()}}
	}
	for _, message := range out.Compiler {
		fmt.Fprintln(c.console, report.PrintableLines(c.console.shorten(message))) // compilers quote the source
	}
	c.complain(&report.Report{Warnings: out.Slow})
	r.Errors = append(r.Errors, out.Errors...)
	r.Warnings = append(r.Warnings, out.Warnings...)
	return out
}

// start prepares a run. Call done after it, before printing anything.
func (c *command) start(ctx context.Context, j job.Job, target target, config *rules.Config) (run direct.Run, done func()) {
	progress, stop := c.console.track()
	remove := confineTemporaryFiles(ctx, target.dir)
	run = direct.Run{
		Job: j, Rules: config, Dir: target.dir, Tags: c.tags, Patterns: target.patterns, MayBeEmpty: target.mayBeEmpty,
		SkipTests: c.Tests != nil && !*c.Tests, Progress: progress,
	}
	return run, func() {
		remove()
		stop()
	}
}

// conclude prints all that is not a finding.
func (c *command) conclude(t *tally) error {
	if c.stats {
		if err := t.stats.Write(c.console, c.dir); err != nil {
			return err
		}
	}
	c.complain(&t.Report)
	if t.stats.Minor > 0 {
		c.console.say(report.Count(t.stats.Minor, "minor leak") + " left out, which the end of the process takes back; -minor shows them")
	}
	// A finding is not gone if this run could not have found it.
	if t.stale != (baseline.Gone{}) && len(t.Errors) == 0 {
		verdict := ""
		if t.failsOnStale {
			verdict = ", which fails the run"
		}
		c.console.say(fmt.Sprintf("the baseline has %s no longer found%s; -write-baseline tightens it", t.stale, verdict))
	}
	if c.console.terminal && t.packages > 0 {
		c.console.say(t.summary())
	}
	return nil
}

func (c *command) complain(r *report.Report) {
	for _, warning := range r.Warnings {
		c.console.say("warning: " + warning)
	}
	for _, message := range r.Errors {
		c.console.say(message)
	}
}

func (t *tally) summary() string {
	text := report.Count(len(t.Findings), "finding") + " in " + report.Count(t.packages, "package")
	if t.tolerated > 0 {
		text += fmt.Sprintf(", of which %d cannot fail the run", t.tolerated)
	}
	if t.accepted > 0 {
		text += fmt.Sprintf(", %d more in the baseline", t.accepted)
	}
	if t.old > 0 {
		text += fmt.Sprintf(", %d more not new", t.old)
	}
	if len(t.Errors) > 0 {
		text += "; the analysis is incomplete"
	}
	return text
}
