package baseline_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/baseline"
	"github.com/pairlint/pairlint/internal/report"
)

func leak(file string, line int) report.Finding {
	return report.Finding{Check: "leak", Func: "f", Subject: "h from Open", Start: report.Position{File: file, Line: line}}
}

func TestCounts(t *testing.T) {
	dir := t.TempDir()
	file, path := filepath.Join(dir, "a.go"), filepath.Join(dir, baseline.Name)
	two := []report.Finding{leak(file, 1), leak(file, 2)}
	b := baseline.New(path)
	b.Update([]string{file}, two)
	if err := b.Write(); err != nil {
		t.Fatal(err)
	}
	b, err := baseline.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	moved := []report.Finding{leak(file, 10), leak(file, 20), leak(file, 30)}
	for n, want := range map[int]bool{1: true, 2: true, 3: false} {
		if got := b.Accepts(moved[:n])(moved[0]); got != want {
			t.Errorf("with %d findings for an entry of 2, accepted is %t", n, got)
		}
	}
	if got := b.Stale([]string{file}, moved[:1]); got != 1 {
		t.Errorf("%d findings are stale, want 1", got)
	}
}

func TestUpdateKeepsWhatWasNotAnalysed(t *testing.T) {
	dir := t.TempDir()
	other, deleted := filepath.Join(dir, "other.go"), filepath.Join(dir, "deleted.go")
	if err := os.WriteFile(other, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	old := []report.Finding{leak(other, 1), leak(deleted, 1)}
	b := baseline.New(filepath.Join(dir, baseline.Name))
	b.Update(nil, old)
	b.Update(nil, nil)
	if accepts := b.Accepts(old); !accepts(old[0]) || accepts(old[1]) {
		t.Errorf("accepted is %t for a file left out and %t for a deleted one", accepts(old[0]), accepts(old[1]))
	}
}

func TestWriteFollowsALink(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "shared.json"), filepath.Join(dir, baseline.Name)
	if err := errors.Join(baseline.New(target).Write(), os.Symlink(target, link)); err != nil {
		t.Skip(err)
	}
	b := baseline.New(link)
	b.Update(nil, []report.Finding{leak(filepath.Join(dir, "a.go"), 1)})
	if err := b.Write(); err != nil {
		t.Fatal(err)
	}
	if text, err := os.ReadFile(target); !strings.Contains(string(text), "a.go") {
		t.Errorf("the target holds %s, %v", text, err)
	}
}

func TestBadFile(t *testing.T) {
	for text, want := range map[string]string{
		"":                                ":1: not a baseline",
		"{\n\"version\": 1,\n<<<<<<< a\n": ":3: not a baseline",
		"[]":                              ":1: not a baseline: found array, want an object",
		"\xff\xfe{\x00":                   "UTF-16",
		"\n" + strings.Repeat("[", 1<<20): ":2: not a baseline: objects and arrays nest at most 16 deep",
		strings.Repeat(" ", 64<<20+1):     "at most 64 MiB",
		`{"version": 1, "findings": [{"count": "1"}]}`: "found string, want an integer",
		`{"findings": []}`:               `lacks "version": 1`,
		`{"version": 2, "findings": {}}`: "has version 2",
		`{"version": 1, "findings": [{"check": "leak", "start": {}}]}`: "entry 1 needs a file",
	} {
		path := filepath.Join(t.TempDir(), baseline.Name)
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := baseline.Read(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("reading %.80q: error is %v, want %q", text, err, want)
		}
	}
}
