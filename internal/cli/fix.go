package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/pairlint/pairlint/internal/cli/patch"
	"github.com/pairlint/pairlint/internal/driver/job"
	"github.com/pairlint/pairlint/internal/gocmd"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/rules"
)

// A fixMode is the value of -fix.
type fixMode uint8

const (
	noFixes fixMode = iota
	safeFixes
	unsafeFixes
)

func (m *fixMode) set(value string) error {
	mode, ok := map[string]fixMode{"false": noFixes, "true": safeFixes, "safe": safeFixes, "unsafe": unsafeFixes}[value]
	if !ok {
		return rules.Unknown("value", value, []string{"safe", "unsafe"})
	}
	*m = mode
	return nil
}

func (o *options) checkFixFlags() error {
	switch {
	case o.writeBaseline && (o.fix != noFixes || o.diff):
		return errors.New("-write-baseline accepts the findings, so it cannot go with -fix or -diff")
	case o.diff && o.format != "text":
		return errors.New("-diff prints a diff, so it cannot go with -format")
	}
	return nil
}

// job leaves out the search for fixes where none would be used: they are neither to be made, nor part of the report.
func (o *options) job(mends bool) job.Job {
	if mends || o.format == "json" || o.format == "sarif" {
		return job.Job{Kind: job.Fix}
	}
	return job.Job{Kind: job.Lint}
}

// gatherAndMend returns the findings that are left once the fixes that were asked for are written.
func (c *command) gatherAndMend(ctx context.Context, targets []target) (*tally, error) {
	mends := c.fix != noFixes || c.diff
	t := c.newTally()
	if err := c.gather(ctx, c.job(mends), targets, t); err != nil {
		return t, err
	}
	if mends {
		if changed, err := c.mend(ctx, targets, t); err != nil || !changed {
			return t, err
		}
		t = c.newTally()
		if err := c.gather(ctx, c.job(false), targets, t); err != nil {
			return t, err
		}
	}
	c.narrowFixes(ctx, targets, pickAll, t)
	return t, nil
}

// mend writes or shows the fixes for the findings of t, and reports whether it changed any file.
func (c *command) mend(ctx context.Context, targets []target, t *tally) (changed bool, err error) {
	config, err := c.LoadRules(c.dir)
	if err != nil {
		return false, err
	}
	picked, err := c.pickFixes(config, t.Findings)
	if err != nil {
		return false, err
	}
	c.narrowFixes(ctx, targets, picked, t)
	build := gocmd.Build{Dir: c.dir, Tags: c.tags}
	fixes, err := c.chooseFixes(ctx, build, t.Findings)
	if err != nil {
		return false, err
	}
	run, done := c.start(ctx, job.Job{Kind: job.Check}, target{dir: c.dir}, config)
	fixes, refused, err := patch.Compiling(ctx, run, fixes)
	done()
	if err != nil {
		return false, err
	}
	for _, r := range refused {
		c.console.say(fmt.Sprintf("warning: %s: %q is left out, since it does not compile: %s", r.Fix.File, r.Fix.Message, r.Reason))
	}
	files, err := patch.Apply(fixes)
	if err != nil {
		return false, err
	}
	c.sayDoubts(t.Findings, fixes)
	verb := "fixed"
	if c.diff {
		verb, err = "would fix", c.printPatch(files)
	} else {
		err = c.write(ctx, files)
	}
	if err == nil && len(t.Findings) > 0 {
		c.console.say(verb + " " + c.countFixed(t.Findings, fixes, len(files)))
	}
	return len(files) > 0 && !c.diff, err
}

// sayDoubts tells the reader of each unsafe fix what to look for.
func (c *command) sayDoubts(findings []report.Finding, fixes []*report.Fix) {
	for _, fix := range fixes {
		if fix.Doubt != "" {
			i := slices.IndexFunc(findings, func(f report.Finding) bool { return c.fixOf(&f) == fix })
			at := findings[i].Start.From(c.dir)
			c.console.say(fmt.Sprintf("%s, line %d: the fix is unsafe, since %s", report.Printable(at.File), at.Line, report.Printable(fix.Doubt)))
		}
	}
}

// write writes the files, and says how far it got if that is neither all nor none.
func (c *command) write(ctx context.Context, files []patch.File) error {
	n, err := patch.Write(ctx, files)
	if err != nil && n > 0 {
		c.console.say(fmt.Sprintf("fixed %d of %s, up to %s", n, report.Count(len(files), "file"), files[n-1].Name))
	}
	return err
}

func (c *command) fixOf(f *report.Finding) *report.Fix {
	if c.fix == unsafeFixes {
		return f.UnsafeFix
	}
	return f.Fix
}

// chooseFixes returns each fix once, if its file is the main module's own.
func (c *command) chooseFixes(ctx context.Context, build gocmd.Build, findings []report.Finding) ([]*report.Fix, error) {
	var fixes []*report.Fix
	for i := range findings {
		if fix := c.fixOf(&findings[i]); fix != nil && !slices.ContainsFunc(fixes, fix.Equal) {
			fixes = append(fixes, fix)
		}
	}
	if len(fixes) == 0 {
		return nil, nil
	}
	modules, err := build.MainModules(ctx)
	return slices.DeleteFunc(fixes, func(fix *report.Fix) bool {
		// A link can lead anywhere.
		info, err := os.Lstat(fix.File)
		return err == nil && !info.Mode().IsRegular() || !slices.Contains(modules, settings.Enclosing(filepath.Dir(fix.File), "go.mod"))
	}), err
}

func (c *command) countFixed(findings []report.Finding, fixes []*report.Fix, files int) string {
	fixed, unsafe := 0, 0
	for i := range findings {
		switch f := &findings[i]; {
		case c.fixOf(f) != nil && slices.ContainsFunc(fixes, c.fixOf(f).Equal):
			fixed++
		case f.UnsafeFix != nil && c.fixOf(f) == nil:
			unsafe++
		}
	}
	text := fmt.Sprintf("%d of %s in %s", fixed, report.Count(len(findings), "finding"), report.Count(files, "file"))
	if unsafe > 0 {
		text += fmt.Sprintf("; -fix=unsafe -diff shows a fix for %d more", unsafe)
	}
	return text
}
