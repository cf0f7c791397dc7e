package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/cli/changes"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/report/baseline"
	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/rules"
)

// hook checks the whole of each module that a commit touches, since a change in
// one package can make a leak in another. pre-commit passes the files that are
// added or edited, and leaves out those that are deleted.
func (c *command) hook(ctx context.Context, names []string) (int, error) {
	repo, err := changes.Open(ctx, c.dir)
	if err != nil {
		return 0, err
	}
	files, err := repo.Deleted(ctx, os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF"))
	if err != nil {
		return 0, err
	}
	// git names files without symbolic links, and one module must have one name.
	if c.dir, err = filepath.EvalSymlinks(c.dir); err != nil {
		return 0, err
	}
	for _, name := range names {
		if !filepath.IsAbs(name) {
			name = filepath.Join(c.dir, name)
		}
		files = append(files, name)
	}
	var dirs []string
	for _, file := range files {
		for _, dir := range affectedModules(file) {
			if !skipped(c.dir, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	slices.Sort(dirs)
	var targets []target
	for _, dir := range slices.Compact(dirs) {
		targets = append(targets, target{dir: dir, mayBeEmpty: true})
	}
	return c.lint(ctx, targets)
}

// affectedModules returns the directories of the modules whose findings can change with file.
func affectedModules(file string) (dirs []string) {
	dir, name := filepath.Dir(file), filepath.Base(file)
	switch {
	case name == rules.FileName || name == baseline.Name || name == "go.work":
		dirs = modulesUnder(dir)
	case name != "go.mod" && !slices.Contains([]string{".go", ".c", ".h"}, filepath.Ext(name)):
		return nil
	}
	if module := settings.Enclosing(dir, "go.mod"); module != "" && !skipped(module, dir) {
		dirs = append(dirs, module)
	}
	return dirs
}

func modulesUnder(root string) []string {
	var dirs []string
	settings.Walk(root, func(dir string, files []string) bool {
		if slices.Contains(files, "go.mod") {
			dirs = append(dirs, dir)
		}
		return true
	})
	return dirs
}

// skipped reports whether the go command passes over a directory between root and dir.
func skipped(root, dir string) bool {
	return slices.ContainsFunc(strings.Split(report.Relative(root, dir), string(filepath.Separator)), func(name string) bool {
		return name != "." && name != ".." && settings.SkippedByGo(name)
	})
}
