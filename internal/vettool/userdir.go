package vettool

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// The go command runs each unit in the directory of its package, from where a
// dependency cannot find the user's rules. The version query runs first, in the
// user's directory and under the same parent process, so it leaves a note.
// Where that fails, a unit searches from its own directory.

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

func rememberDir(dir string) {
	path, err := notePath()
	if err != nil || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	notes, _ := os.ReadDir(filepath.Dir(path))
	for _, note := range notes {
		if info, err := note.Info(); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.Remove(filepath.Join(filepath.Dir(path), note.Name()))
		}
	}
	_ = os.WriteFile(path, []byte(dir), 0o600)
}

func recallDir() (dir string, ok bool) {
	path, err := notePath()
	if err != nil {
		return "", false
	}
	note, err := os.ReadFile(path)
	return string(note), err == nil && len(note) > 0
}
