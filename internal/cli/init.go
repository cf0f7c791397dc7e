package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pairlint/pairlint/internal/infer/starter"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/rules"
)

// writeStarter does "pairlint init".
func (c *command) writeStarter(ctx context.Context, patterns []string) error {
	root := cmp.Or(settings.ProjectRoot(c.dir), c.dir)
	// A new file would hide one further up, and be hidden by one further down.
	if existing, err := rules.Find(c.dir); err != nil {
		return err
	} else if existing != "" {
		return fmt.Errorf("%s exists already; move it away to start afresh", report.Relative(c.dir, existing))
	}
	config, err := rules.Load("")
	if err != nil {
		return err
	}
	s, problems := c.survey(ctx, patterns, config)
	if len(problems.Errors) > 0 || ctx.Err() != nil {
		return errors.New("not every package could be read, so nothing is written")
	}
	text, proposed := starter.Text(s)
	path := filepath.Join(root, rules.FileName)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		return err
	}
	c.console.say(fmt.Sprintf("wrote %s, which proposes %s in comments", report.Relative(c.dir, path), report.Count(proposed, "pair")))
	return nil
}
