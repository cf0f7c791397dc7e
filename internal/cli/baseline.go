package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/pairlint/pairlint/internal/driver/job"
	"github.com/pairlint/pairlint/internal/gocmd"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/report/baseline"
	"github.com/pairlint/pairlint/internal/settings"
)

// recordBaseline does -write-baseline.
func (c *command) recordBaseline(ctx context.Context, target target) (int, error) {
	config, err := c.LoadRules(c.dir)
	if err != nil {
		return 0, err
	}
	path := cmp.Or(c.BaselinePath(c.dir), filepath.Join(cmp.Or(settings.ProjectRoot(c.dir), c.dir), baseline.Name))
	// A file that cannot be updated is better named before the analysis.
	if _, err := baseline.Read(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}

	t := c.newTally()
	files, found := c.analyse(ctx, job.Job{Kind: job.Lint}, target, config, t)
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	t.Findings = found
	if err := c.conclude(t); err != nil {
		return 0, err
	}
	if len(t.Errors) > 0 {
		return 0, errors.New("the analysis is incomplete, so the baseline is not written")
	}
	build, err := c.baselineBuild(ctx, target.dir)
	if err != nil {
		return 0, err
	}
	var others []string
	if err := baseline.Edit(ctx, path, func(b *baseline.Baseline) { others = b.Update(build, files, found) }); err != nil {
		return 0, err
	}
	news := fmt.Sprintf("wrote %s to %s", report.Count(len(found), "finding"), report.Relative(c.dir, path))
	if len(others) > 0 {
		news += ", and kept those of " + report.Abridge(others)
	}
	c.console.say(news)
	return Clean, nil
}

// countStale adds to t what the baseline has for this build, and the run has not found.
func (c *command) countStale(ctx context.Context, h harvest, t *tally) error {
	stale := h.settings.Baseline.Stale(h.files, h.found)
	if len(stale) == 0 || len(t.Errors) > 0 {
		return nil
	}
	build, err := c.baselineBuild(ctx, h.target.dir)
	gone := stale.Of(build)
	t.stale.Add(gone)
	t.failsOnStale = t.failsOnStale || h.settings.Rules.FailOnStale && gone != (baseline.Gone{})
	return err
}

// baselineBuild names all that can change the findings of a file while it and the rules stay the same.
func (c *command) baselineBuild(ctx context.Context, dir string) (baseline.Build, error) {
	target, err := gocmd.Build{Dir: dir, Tags: c.tags}.Target(ctx)
	if err != nil {
		return baseline.Build{}, err
	}
	var options []string
	if !target.Cgo {
		options = append(options, "nocgo")
	}
	if len(target.Tags) > 0 {
		options = append(options, "tags="+strings.Join(target.Tags, ","))
	}
	if c.Panics != "" || c.Minor || c.Tests != nil {
		usual, err := settings.Options{Config: c.Config}.LoadRules(dir)
		if err != nil {
			return baseline.Build{}, err
		}
		if c.Panics != "" && c.Panics != usual.Panics.String() {
			options = append(options, "panics="+c.Panics)
		}
		if c.Minor && !usual.Minor {
			options = append(options, "minor")
		}
		if c.Tests != nil && *c.Tests && !usual.Tests {
			options = append(options, "tests")
		}
	}
	name := strings.Join(append([]string{target.GOOS + "/" + target.GOARCH}, options...), " ")
	host := runtime.GOOS + "/" + runtime.GOARCH
	// On a machine with no C compiler, the plain build has no cgo.
	return baseline.Build{Name: name, Plain: name == host || name == host+" nocgo" && os.Getenv("CGO_ENABLED") != "0"}, nil
}
