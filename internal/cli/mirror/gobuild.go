package mirror

import (
	"bytes"
	"errors"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// Ready mends what the go command would find amiss in the open directories. Call
// it after the last change, with the directory of each main module open.
func (m *Mirror) Ready() error {
	for len(m.fresh) > 0 {
		dir := m.fresh[0]
		m.fresh = m.fresh[1:]
		// The go command may write to these.
		for _, name := range []string{"go.mod", "go.sum", "go.work", "go.work.sum"} {
			if err := m.rewrite(filepath.Join(dir, name)); err != nil {
				return err
			}
		}
		if Within(m.project, dir) {
			if err := m.copyEmbedded(dir); err != nil {
				return err
			}
		}
	}
	return nil
}

// rewrite gives a module file a copy of its own, whose paths stay in the mirror.
// One that cannot be read is left for the go command to explain.
func (m *Mirror) rewrite(file string) error {
	data, err := os.ReadFile(m.Path(file))
	if err != nil {
		return nil
	}
	switch filepath.Base(file) {
	case "go.mod":
		if mod, err := modfile.Parse(file, data, nil); err == nil && m.redirect(mod.Replace) {
			data = modfile.Format(mod.Syntax)
		}
	case "go.work":
		if work, err := modfile.ParseWork(file, data, nil); err == nil {
			if err := m.keepMembers(work, filepath.Dir(file)); err != nil {
				return err
			}
			m.redirect(work.Replace)
			data = modfile.Format(work.Syntax)
		}
	}
	return m.Write(file, bytes.NewReader(data))
}

// redirect points the replacements that have absolute paths at their images, and reports whether there are any.
func (m *Mirror) redirect(replacements []*modfile.Replace) (changed bool) {
	for _, r := range replacements {
		if filepath.IsAbs(r.New.Path) {
			m.setPath(r.Syntax, r.New.Path)
			changed = true
		}
	}
	return changed
}

// setPath makes the image of an original the last word of a line.
func (m *Mirror) setPath(line *modfile.Line, original string) {
	line.Token[len(line.Token)-1] = modfile.AutoQuote(m.Path(Real(original)))
}

// keepMembers opens the modules of a workspace, and drops those that the mirror lacks.
func (m *Mirror) keepMembers(work *modfile.WorkFile, dir string) error {
	for _, use := range work.Use {
		member := use.Path
		if !filepath.IsAbs(member) {
			member = filepath.Join(dir, member)
		}
		m.setPath(use.Syntax, member)
		_, err := os.Stat(m.Path(filepath.Join(Real(member), "go.mod")))
		if err != nil {
			err = work.DropUse(use.Path)
		} else {
			err = m.Open(Real(member))
		}
		if err != nil {
			return err
		}
	}
	work.Cleanup()
	return nil
}

// Real returns path without the symbolic links in as much of it as exists.
func Real(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// copyEmbedded puts copies in place of the links that a package embeds, which the go command refuses.
func (m *Mirror) copyEmbedded(dir string) error {
	everyBuild := build.Context{UseAllFiles: true, CgoEnabled: true, Compiler: "gc"}
	pkg, _ := everyBuild.ImportDir(m.Path(dir), 0) // it gives the patterns even if the files disagree
	for _, pattern := range slices.Concat(pkg.EmbedPatterns, pkg.TestEmbedPatterns, pkg.XTestEmbedPatterns) {
		image := os.DirFS(m.Path(dir))
		matches, _ := fs.Glob(image, strings.TrimPrefix(pattern, "all:")) // the go command explains a bad pattern
		for _, match := range matches {
			if err := m.copyAll(filepath.Join(dir, match)); err != nil {
				return err
			}
		}
	}
	return nil
}

// copyAll puts copies in place of the links to originals, at a path and below it.
func (m *Mirror) copyAll(original string) error {
	info, err := os.Stat(m.Path(original))
	if err != nil || Real(original) != original {
		return nil // a link of the user's own is not embedded
	}
	if !info.IsDir() {
		if err := m.Open(filepath.Dir(original)); err != nil || !m.isLinked(original) || !info.Mode().IsRegular() {
			return err
		}
		return m.copy(original)
	}
	entries, err := os.ReadDir(m.Path(original))
	for _, e := range entries {
		err = errors.Join(err, m.copyAll(filepath.Join(original, e.Name())))
	}
	return err
}
