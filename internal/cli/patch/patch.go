// Package patch applies fixes to files, or shows them as a diff.
package patch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/sys/replace"
)

// ErrChanged says that a file is not what its fixes were made for.
var ErrChanged = errors.New("it has changed since it was analysed")

// A File is a file with its fixes applied in memory.
type File struct {
	Name          string
	Before, After []byte
}

// Apply reads the files of the fixes and applies the edits. It writes nothing.
func Apply(fixes []*report.Fix) ([]File, error) {
	byFile := map[string][]*report.Fix{}
	for _, fix := range fixes {
		byFile[fix.File] = append(byFile[fix.File], fix)
	}
	var files []File
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		f, err := apply(name, byFile[name])
		if err != nil {
			return nil, fmt.Errorf("cannot fix %s: %w", name, err)
		}
		files = append(files, f)
	}
	return files, nil
}

func apply(name string, fixes []*report.Fix) (File, error) {
	before, err := os.ReadFile(name)
	if err != nil {
		return File{}, err
	}
	hash := report.Hash(before)
	var edits []udiff.Edit
	for _, fix := range fixes {
		if fix.Hash != hash {
			return File{}, ErrChanged
		}
		for _, e := range fix.Edits {
			edits = append(edits, udiff.Edit{Start: e.Start, End: e.End, New: e.Text})
		}
	}
	slices.SortFunc(edits, func(a, b udiff.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End, cmp.Compare(a.New, b.New)) })
	after, err := udiff.ApplyBytes(before, slices.Compact(edits))
	return File{name, before, after}, err
}

// Write replaces each file at once. If one has changed or is
// read-only, it writes none. It returns how many it wrote before an error or the end of ctx.
func Write(ctx context.Context, files []File) (int, error) {
	for _, f := range files {
		if err := f.check(); err != nil {
			return 0, fmt.Errorf("cannot fix %s: %w", f.Name, err)
		}
	}
	for i, f := range files {
		if err := ctx.Err(); err != nil {
			return i, err
		}
		if err := replace.File(f.Name, f.After); err != nil {
			return i, fmt.Errorf("cannot fix %s: %w", f.Name, err)
		}
	}
	return len(files), nil
}

func (f File) check() error {
	if err := replace.Check(f.Name); err != nil {
		return err
	}
	now, err := os.ReadFile(f.Name)
	if err == nil && !bytes.Equal(now, f.Before) {
		return ErrChanged
	}
	return err
}

// Diff writes a unified diff that "patch -p1" and "git apply" take in dir.
func Diff(w io.Writer, dir string, files []File) error {
	for _, f := range files {
		name := report.Printable(filepath.ToSlash(report.Relative(dir, f.Name)))
		if _, err := io.WriteString(w, udiff.Unified("a/"+name, "b/"+name, string(f.Before), string(f.After))); err != nil {
			return err
		}
	}
	return nil
}
