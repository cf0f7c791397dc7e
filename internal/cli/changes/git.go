// Package changes asks git what a branch or a commit has changed, and shows the
// files as they were before. It only reads the repository, and runs none of its hooks.
package changes

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/sys/interrupt"
)

// A Repo is a git work tree.
type Repo struct {
	Top string // has no symbolic links
	// location holds those of the locationVars that are meant for this work tree.
	location []string
}

// locationVars tell git where a repository is. A hook inherits some, and they
// are right only in the directory where it started: with GIT_DIR alone, git
// takes any other for the top.
var locationVars = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR",
	"GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
}

// Open returns the work tree that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	r := &Repo{Top: dir}
	top, err := r.line(ctx, "rev-parse", "--show-toplevel")
	if err != nil && os.Getenv("GIT_DIR") != "" {
		// The work tree has no .git, so the variables are all there is.
		r = &Repo{Top: ".", location: inherited("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")}
		if top, err = r.line(ctx, "rev-parse", "--show-toplevel"); err == nil {
			r.location = append(r.location, "GIT_WORK_TREE="+top)
		}
	}
	if err != nil {
		return nil, err
	}
	r.Top = filepath.Clean(top)
	if index := os.Getenv("GIT_INDEX_FILE"); r.location == nil && index != "" && r.ownsIndex(ctx, index) {
		r.location = []string{"GIT_INDEX_FILE=" + index}
	}
	return r, nil
}

// inherited returns those of the variables that are set, with absolute paths.
func inherited(names ...string) (settings []string) {
	for _, name := range names {
		if path, err := filepath.Abs(os.Getenv(name)); err == nil && os.Getenv(name) != "" {
			settings = append(settings, name+"="+path)
		}
	}
	return settings
}

// ownsIndex reports whether an index, such as the one that "git commit -a" makes
// for its hooks, is this work tree's and not that of a project around it.
func (r *Repo) ownsIndex(ctx context.Context, index string) bool {
	gitDir, err := r.line(ctx, "rev-parse", "--absolute-git-dir")
	if !filepath.IsAbs(index) {
		index = filepath.Join(r.Top, index)
	}
	dir, _ := filepath.EvalSymlinks(filepath.Dir(index)) // one that is not there is not the same
	return err == nil && dir == filepath.Clean(gitDir)
}

// A Base is the commit to compare a work tree with.
type Base struct {
	Commit string
	// Caveat says why it is not the one where HEAD branched off, if it is not.
	Caveat string
}

// Base returns the commit where HEAD branched from rev, so that what others have
// merged since is not counted as a change. Failing that, it returns rev itself.
func (r *Repo) Base(ctx context.Context, rev string) (Base, error) {
	commit, err := r.commit(ctx, rev)
	if err != nil {
		return Base{}, fmt.Errorf("git knows no commit %q; a shallow clone may need to fetch it", rev)
	}
	heads := []string{"HEAD"}
	if merging, err := r.commit(ctx, "MERGE_HEAD"); err == nil {
		heads = append(heads, merging) // the work tree has its changes already
	}
	if base, err := r.line(ctx, append([]string{"merge-base", commit}, heads...)...); err == nil {
		return Base{Commit: base}, nil
	}
	// A shallow clone hides the parents of HEAD from merge-base, but the commit still names them.
	head, _ := r.git(ctx, "cat-file", "commit", "HEAD") // there may be none yet
	if header, _, _ := strings.Cut(head, "\n\n"); strings.Contains(header, "\nparent "+commit+"\n") {
		return Base{Commit: commit}, nil
	}
	caveat := fmt.Sprintf("HEAD has no merge base with %s, so what has been mended there counts as new here", rev)
	if shallow, _ := r.line(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		caveat += `; "git fetch --unshallow" gets the history that this shallow clone lacks`
	}
	return Base{commit, caveat}, nil
}

func (r *Repo) commit(ctx context.Context, rev string) (string, error) {
	// In two steps, since a suffix would become part of a search such as ":/text".
	object, err := r.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev)
	if err != nil {
		return "", err
	}
	if strings.HasPrefix(object, "^") {
		return "", errors.New("it excludes a commit")
	}
	return r.line(ctx, "rev-parse", "--verify", "--quiet", object+"^{commit}")
}

// Deleted returns the files that are deleted in the index or, given two
// commits, on the way from one to the other. Their names are absolute.
func (r *Repo) Deleted(ctx context.Context, from, to string) ([]string, error) {
	args := []string{"diff", "-z", "--name-only", "--no-renames", "--diff-filter=D"}
	if from == "" || to == "" {
		args = append(args, "--cached")
	} else {
		args = append(args, "--end-of-options", from+"..."+to)
	}
	files, err := r.list(ctx, args...)
	for i, name := range files {
		files[i] = filepath.Join(r.Top, name)
	}
	return files, err
}

// list returns the items of an output that ends each with a NUL.
func (r *Repo) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.git(ctx, args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}

func (r *Repo) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.git(ctx, args...)
	return strings.TrimSuffix(out, "\n"), err
}

func (r *Repo) git(ctx context.Context, args ...string) (string, error) {
	out, err := r.command(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", fmt.Errorf("git %s: %s", args[0], strings.TrimSpace(string(exit.Stderr)))
	} else if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return string(out), nil
}

func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	// A file system monitor is a hook, which whatever reads the index runs.
	cmd := interrupt.Command(ctx, "git", append([]string{"-c", "core.fsmonitor="}, args...)...)
	cmd.Dir = r.Top
	env := slices.DeleteFunc(cmd.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(locationVars, name)
	})
	cmd.Env = slices.Concat(env, r.location, []string{"GIT_OPTIONAL_LOCKS=0"})
	return cmd
}
