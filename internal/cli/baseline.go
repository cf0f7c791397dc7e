package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/pairlint/pairlint/internal/baseline"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/settings"
)

// recordBaseline does -write-baseline.
func (c *command) recordBaseline(ctx context.Context, target target) (int, error) {
	config, err := c.LoadRules(c.dir)
	if err != nil {
		return 0, err
	}
	path := cmp.Or(c.BaselinePath(c.dir), filepath.Join(cmp.Or(settings.ProjectRoot(c.dir), c.dir), baseline.Name))
	b, err := baseline.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		b = baseline.New(path)
	} else if err != nil {
		return 0, err
	}

	t := c.newTally()
	files, found := c.analyse(ctx, target, config, t)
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
	b.Update(files, found)
	if err := b.Write(); err != nil {
		return 0, err
	}
	c.console.say(fmt.Sprintf("wrote %s to %s", report.Count(len(found), "finding"), report.Relative(c.dir, path)))
	return Clean, nil
}
