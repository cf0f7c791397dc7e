// Package changes asks git what a branch or a commit has changed.
package changes

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/pairlint/pairlint/internal/interrupt"
)

// A Repo is a git work tree.
type Repo struct{ top string }

// Open returns the work tree that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	top, err := (&Repo{dir}).git(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	return &Repo{filepath.Clean(strings.TrimSuffix(top, "\n"))}, nil
}

// Base returns the commit to compare with for rev: the one where HEAD branched
// from it, so that what others have merged since is not counted as a change.
func (r *Repo) Base(ctx context.Context, rev string) (string, error) {
	commit, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("git knows no commit %q; a shallow clone may need to fetch it", rev)
	}
	commit = strings.TrimSpace(commit)
	if base, err := r.git(ctx, "merge-base", commit, "HEAD"); err == nil {
		return strings.TrimSpace(base), nil
	}
	return commit, nil // a shallow clone may lack the history in between
}

// Deleted returns the files that are deleted in the index or, given two
// commits, on the way from one to the other. Their names are absolute.
func (r *Repo) Deleted(ctx context.Context, from, to string) ([]string, error) {
	args := []string{"diff", "-z", "--name-only", "--no-renames", "--diff-filter=D"}
	if from == "" || to == "" {
		return r.files(ctx, append(args, "--cached")...)
	}
	return r.files(ctx, append(args, "--end-of-options", from+"..."+to)...)
}

func (r *Repo) files(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.git(ctx, args...)
	var files []string
	for name := range strings.SplitSeq(out, "\x00") {
		if name != "" {
			files = append(files, filepath.Join(r.top, name))
		}
	}
	return files, err
}

func (r *Repo) git(ctx context.Context, args ...string) (string, error) {
	cmd := interrupt.Command(ctx, "git", args...)
	cmd.Dir = r.top
	// A hook inherits these from an editor's git. They change what "*.go" matches, and outrank --unified.
	cmd.Env = append(cmd.Environ(), "GIT_LITERAL_PATHSPECS=0", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_DIFF_OPTS=")
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", fmt.Errorf("git %s: %s", args[0], strings.TrimSpace(string(exit.Stderr)))
	} else if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return string(out), nil
}
