package vettool

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/pairlint/pairlint/internal/code/headers"
)

// The go command runs each unit in the directory of its package, from where a
// dependency cannot find the user's rules. The version query runs first, in the
// user's directory and under the same parent process, so it leaves a note.
// Where that fails, a unit searches from its own directory.

// A note is what the version query leaves for the units.
type note struct {
	Dir string
	Cgo headers.Packages
}

func notePath() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	host, err := os.Hostname() // containers share a cache and reuse process ids
	if err != nil {
		return "", err
	}
	return filepath.Join(cache, "pairlint", "vet", fmt.Sprintf("%s.%d", host, os.Getppid())), nil
}

// leave saves n, with warnings for the first unit that runs to print.
func (n *note) leave(warnings []string) {
	path, err := notePath()
	if err != nil || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	notes, _ := os.ReadDir(filepath.Dir(path))
	for _, old := range notes {
		if info, err := old.Info(); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.Remove(filepath.Join(filepath.Dir(path), old.Name()))
		}
	}
	_ = writeJSON(path, n)
	_ = os.Remove(path + warningsSuffix) // of an earlier process with the same id
	if len(warnings) > 0 {
		_ = writeJSON(path+warningsSuffix, warnings)
	}
}

const warningsSuffix = ".warnings"

// recallNote returns the note, which is empty if there is none.
func recallNote() *note {
	n := new(note)
	if path, err := notePath(); err != nil || readJSON(path, n) != nil {
		return new(note)
	}
	return n
}

// takeWarnings returns the warnings of the note to one unit only.
func takeWarnings() []string {
	var warnings []string
	path, err := notePath()
	if err != nil || readJSON(path+warningsSuffix, &warnings) != nil || os.Remove(path+warningsSuffix) != nil {
		return nil
	}
	return warnings
}
