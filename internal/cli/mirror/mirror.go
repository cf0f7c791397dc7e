// Package mirror shows the file system with some files changed, and leaves the originals alone.
//
// A mirror is a directory that stands for the root. It starts as links to what
// the root holds. To change /a/b/c, the links /a and /a/b are opened: each becomes
// a directory of links. So the cost is that of the change, not of the project, and
// a relative path that leaves the project, as a replace directive or a C include
// may, leads to what it does in the original.
package mirror

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A Mirror is such a directory. Its methods take the absolute paths of the
// originals, whose directories must not be symbolic links.
type Mirror struct {
	// root refuses to follow a link out of the mirror, so nothing is written to an original.
	root    *os.Root
	project string
	fresh   []string // the directories that have been opened, and not yet made ready for the go command
}

// New makes a mirror in dir, in place of whatever is there. Where the system
// allows no links, only the directory project is shown, as a copy.
func New(dir, project string) (*Mirror, error) {
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	m := &Mirror{root: root, project: project}
	if err := m.Open(project); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// Close removes the mirror.
func (m *Mirror) Close() error { return errors.Join(m.root.Close(), os.RemoveAll(m.root.Name())) }

// name returns the path of the image of an original, from the mirror's directory.
func name(original string) string {
	volume := filepath.VolumeName(original)
	return filepath.Join("fs"+strings.Trim(volume, `:\`), original[len(volume):])
}

// Path returns the image of an original.
func (m *Mirror) Path(original string) string { return filepath.Join(m.root.Name(), name(original)) }

// Holds reports whether path is in the mirror.
func (m *Mirror) Holds(path string) bool { return Within(m.root.Name(), path) }

// Within reports whether path is dir or is below it.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// Open makes the image of dir a directory, which is empty if dir has been removed or never was.
func (m *Mirror) Open(dir string) error {
	if m.isOpen(dir) {
		return nil
	}
	parent := filepath.Dir(dir)
	if parent != dir {
		if err := m.Open(parent); err != nil {
			return err
		}
	}
	shown := m.isLinked(dir) || parent == dir || Within(dir, m.project)
	if err := errors.Join(m.root.RemoveAll(name(dir)), m.root.MkdirAll(name(dir), 0o777)); err != nil {
		return err
	}
	if m.fresh = append(m.fresh, dir); !shown {
		return nil
	}
	return m.fill(dir)
}

func (m *Mirror) isOpen(dir string) bool {
	info, err := m.root.Lstat(name(dir))
	return err == nil && info.IsDir()
}

// isLinked reports whether the image of an original, in an open directory, is a link to it.
func (m *Mirror) isLinked(original string) bool {
	target, err := m.root.Readlink(name(original))
	return err == nil && target == original
}

func (m *Mirror) fill(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && Within(m.project, dir) { // a directory above it need not be readable
		return err
	}
	for _, e := range entries {
		if err := m.show(filepath.Join(dir, e.Name()), e); err != nil && Within(m.project, dir) {
			return err
		}
	}
	return nil
}

func (m *Mirror) show(original string, e fs.DirEntry) error {
	if e.Name() == ".git" {
		return nil
	}
	if target, err := os.Readlink(original); err == nil {
		return m.Link(original, target)
	}
	err := m.root.Symlink(original, name(original))
	switch {
	case err == nil || !Within(m.project, original):
		return err
	case e.IsDir():
		m.fresh = append(m.fresh, original)
		return errors.Join(m.root.Mkdir(name(original), 0o777), m.fill(original))
	}
	return m.copy(original)
}

func (m *Mirror) copy(file string) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	return m.Write(file, f)
}

// Remove removes the image of a file or directory.
func (m *Mirror) Remove(original string) error {
	if _, err := os.Lstat(m.Path(original)); err != nil {
		return nil
	}
	return m.clear(original)
}

// clear makes room for another image of an original.
func (m *Mirror) clear(original string) error {
	if err := m.Open(filepath.Dir(original)); err != nil {
		return err
	}
	return m.root.RemoveAll(name(original))
}

// Write makes the image of a file a regular file with that content.
func (m *Mirror) Write(file string, content io.Reader) error {
	if err := m.clear(file); err != nil {
		return err
	}
	f, err := m.root.Create(name(file))
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	return errors.Join(err, f.Close())
}

// Link makes the image of a file a symbolic link to the image of target.
func (m *Mirror) Link(file, target string) error {
	if err := m.clear(file); err != nil {
		return err
	}
	if filepath.IsAbs(target) {
		target = m.Path(target)
	}
	if m.root.Symlink(target, name(file)) != nil {
		return m.Write(file, strings.NewReader(target)) // as git does where there are no links
	}
	return nil
}
