package changes

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/cli/mirror"
)

// The modes that git gives to what is not a regular file.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

// An object is what a commit or the index has at a path.
type object struct{ mode, id string }

// An Undoing says what [Repo.Undo] met. Its paths are those of the work tree.
type Undoing struct {
	Restored []string // the files that were taken from git
	Removed  []string // the files and directories that are left out
	Lost     []string // the submodules that lack their old commit; they are removed
}

// Undo makes the work tree's part of m as it was at a commit. Ignored files stay,
// since the build may need them.
//
// It takes the files from git's objects. A checkout would run hooks and leave its
// mark in the repository, and an archive would obey export-ignore.
func (r *Repo) Undo(ctx context.Context, commit string, m *mirror.Mirror) (*Undoing, error) {
	u := new(Undoing)
	return u, r.undo(ctx, commit, m, u)
}

func (r *Repo) undo(ctx context.Context, commit string, m *mirror.Mirror, u *Undoing) error {
	old, err := r.tree(ctx, commit)
	if err != nil {
		return err
	}
	now, err := r.survey(ctx)
	if err != nil {
		return err
	}
	for _, name := range now.addedTo(old) {
		if err := u.remove(m, filepath.Join(r.Top, name)); err != nil {
			return err
		}
	}
	var changed []string
	for name, o := range old {
		switch {
		case now.sparse[name]:
		case o.mode == submoduleMode:
			if err := r.undoSubmodule(ctx, name, o, now, m, u); err != nil {
				return err
			}
		case o != now.index[name], now.edited[name], o.mode == linkMode: // a link must lead to the old file
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return r.restore(ctx, changed, old, m, u)
}

func (r *Repo) undoSubmodule(ctx context.Context, name string, old object, now *survey, m *mirror.Mirror, u *Undoing) error {
	sub := &Repo{Top: filepath.Join(r.Top, name)}
	if _, err := os.Lstat(filepath.Join(sub.Top, ".git")); err == nil {
		if _, err := sub.commit(ctx, old.id); err == nil {
			return sub.undo(ctx, old.id, m, u)
		}
	} else if files, _ := os.ReadDir(sub.Top); len(files) == 0 || old == now.index[name] {
		return nil // it is not checked out, or is a copy that nothing has changed
	}
	u.Lost = append(u.Lost, sub.Top)
	return u.remove(m, sub.Top)
}

func (u *Undoing) remove(m *mirror.Mirror, path string) error {
	u.Removed = append(u.Removed, path)
	return m.Remove(path)
}

// tree returns the files of a commit.
func (r *Repo) tree(ctx context.Context, commit string) (map[string]object, error) {
	lines, err := r.list(ctx, "ls-tree", "-r", "-z", commit)
	files := map[string]object{}
	for _, line := range lines {
		head, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(head) // mode, type, id
		files[name] = object{fields[0], fields[2]}
	}
	return files, err
}

// A survey is the state of a work tree.
type survey struct {
	index     map[string]object
	edited    map[string]bool // the file may differ from what the index has
	sparse    map[string]bool // a sparse checkout leaves it out
	untracked []string        // files and whole directories, but not ignored ones
}

func (r *Repo) survey(ctx context.Context) (*survey, error) {
	staged, err1 := r.list(ctx, "ls-files", "-z", "-v", "--stage")
	modified, err2 := r.list(ctx, "ls-files", "-z", "--modified")
	untracked, err3 := r.list(ctx, "ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory")
	s := &survey{map[string]object{}, map[string]bool{}, map[string]bool{}, untracked}
	for _, name := range modified {
		s.edited[name] = true
	}
	for _, line := range staged {
		head, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(head) // status, mode, id, stage
		s.index[name] = object{fields[1], fields[2]}
		// Any other status says that git does not look at the file, or that it has a conflict.
		if status := fields[0]; status != "H" {
			_, err := os.Lstat(filepath.Join(r.Top, name))
			s.edited[name], s.sparse[name] = true, err != nil && strings.EqualFold(status, "S")
		}
	}
	return s, errors.Join(err1, err2, err3)
}

// addedTo returns what the work tree has and a commit lacks.
func (s *survey) addedTo(old map[string]object) []string {
	// A go.work that is not committed says how this machine builds any revision.
	added := slices.DeleteFunc(slices.Clone(s.untracked), func(name string) bool {
		return filepath.Base(name) == "go.work" || filepath.Base(name) == "go.work.sum"
	})
	for name, now := range s.index {
		was, existed := old[name]
		if !existed || (was.mode == submoduleMode) != (now.mode == submoduleMode) {
			added = append(added, name)
		}
	}
	return added
}

// restore writes the old content of the named files.
func (r *Repo) restore(ctx context.Context, names []string, old map[string]object, m *mirror.Mirror, u *Undoing) error {
	var ids, complaint strings.Builder
	for _, name := range names {
		ids.WriteString(old[name].id + "\n")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := r.command(ctx, "cat-file", "--batch")
	cmd.Stdin, cmd.Stderr = strings.NewReader(ids.String()), &complaint
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	objects := bufio.NewReader(pipe)
	for _, name := range names {
		file := filepath.Join(r.Top, name)
		if err := restoreNext(objects, file, old[name].mode, m); err != nil {
			cancel()
			_ = cmd.Wait() // it has said what it has to say
			return fmt.Errorf("reading the old %s: %s", name, strings.TrimSpace(err.Error()+"\n"+complaint.String()))
		}
		u.Restored = append(u.Restored, file)
	}
	return cmd.Wait()
}

// restoreNext writes the next object of the output of git cat-file --batch.
func restoreNext(objects *bufio.Reader, file, mode string, m *mirror.Mirror) error {
	var id string
	var size int64
	header, _ := objects.ReadString('\n') // half of one does not scan
	if _, err := fmt.Sscanf(header, "%s blob %d\n", &id, &size); err != nil {
		return errors.New("the repository lacks it")
	}
	content := io.LimitReader(objects, size)
	if mode == linkMode {
		target, err := io.ReadAll(content)
		if err := errors.Join(err, m.Link(file, string(target))); err != nil {
			return err
		}
	} else if err := m.Write(file, content); err != nil {
		return err
	}
	_, err := objects.ReadByte() // the newline after it
	return err
}
