package gocmd

import (
	"context"
	"strings"
)

// Compile compiles packages and their tests with an overlay file in force, and
// returns the first error in them, or "".
func (b Build) Compile(ctx context.Context, overlay string, patterns []string) (problem string, err error) {
	flags := []string{"-e", "-export", "-test", "-overlay=" + overlay, "-json=ImportPath,Export,Error,DepsErrors", "--"}
	pkgs, _, err := list(b.Command(ctx, "list", append(flags, patterns...)...))
	for _, p := range pkgs {
		for _, e := range append(p.DepsErrors, p.Error) {
			if e != nil {
				return strings.TrimSpace(e.Error()), nil
			}
		}
	}
	return "", err
}

// MainModules returns the directories of the main module, or of those in the workspace.
func (b Build) MainModules(ctx context.Context) ([]string, error) {
	out, _, err := output(b.Command(ctx, "list", "-m", "-f", "{{.Dir}}"))
	return strings.Split(strings.TrimSpace(string(out)), "\n"), err
}
