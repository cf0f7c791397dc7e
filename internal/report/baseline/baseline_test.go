package baseline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/report/baseline"
)

func leak(file string, line int) report.Finding {
	return report.Finding{Check: "leak", Func: "f", Subject: "h from Open", Start: report.Position{File: file, Line: line}}
}

var host = baseline.Build{Name: "host", Plain: true}

func update(t *testing.T, path string, files []string, findings ...report.Finding) {
	t.Helper()
	if err := baseline.Edit(t.Context(), path, func(b *baseline.Baseline) { b.Update(host, files, findings) }); err != nil {
		t.Error(err)
	}
}

func read(t *testing.T, path string) *baseline.Baseline {
	t.Helper()
	b, err := baseline.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// Each word is a finding, and each letter of it an exit. In want, + is accepted.
func TestMatching(t *testing.T) {
	for _, test := range []struct{ old, now, want string }{
		{"a a", "a", "+"},
		{"a a", "a a", "++"},
		{"a a", "a a a", "---"},
		{"ab", "a", "+"},
		{"a", "aa", "-"},
		{"a b", "ab", "-"},
		{"a", "a b", "+-"},
		{"ab a", "a b", "++"},
		{"ab ac", "a a", "++"},
		{"ab c", "a b c", "--+"},
	} {
		dir := t.TempDir()
		findings := func(words string) (list []report.Finding) {
			for word := range strings.FieldsSeq(words) {
				f := leak(filepath.Join(dir, "a.go"), len(list)+1)
				for _, name := range strings.Split(word, "") {
					f.Exits = append(f.Exits, report.Exit{Name: name, Key: name})
				}
				list = append(list, f)
			}
			return list
		}
		path := filepath.Join(dir, baseline.Name)
		update(t, path, nil, findings(test.old)...)
		got := ""
		for _, verdict := range read(t, path).Judge(findings(test.now)) {
			got += map[bool]string{true: "+", false: "-"}[verdict.Accepted]
		}
		if got != test.want {
			t.Errorf("%q against %q gives %s, want %s", test.now, test.old, got, test.want)
		}
	}
}

func TestUpdateKeepsWhatWasNotAnalysed(t *testing.T) {
	dir := t.TempDir()
	other, deleted, path := filepath.Join(dir, "other.go"), filepath.Join(dir, "deleted.go"), filepath.Join(dir, baseline.Name)
	if err := os.WriteFile(other, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	old := []report.Finding{leak(other, 1), leak(deleted, 1)}
	update(t, path, nil, old...)
	update(t, path, nil)
	if got := read(t, path).Judge(old); !got[0].Accepted || got[1].Accepted {
		t.Errorf("accepted is %t for a file left out and %t for a deleted one", got[0].Accepted, got[1].Accepted)
	}
}

func TestWritersTakeTurns(t *testing.T) {
	dir, sources := t.TempDir(), t.TempDir()
	path := filepath.Join(dir, baseline.Name)
	var all []report.Finding
	var writers sync.WaitGroup
	for i := range 16 {
		f := leak(filepath.Join(sources, fmt.Sprint(i, ".go")), 1)
		if err := os.WriteFile(f.Start.File, nil, 0o666); err != nil {
			t.Error(err)
		}
		all = append(all, f)
		writers.Go(func() { update(t, path, nil, f) })
	}
	writers.Wait()
	for i, verdict := range read(t, path).Judge(all) {
		if !verdict.Accepted {
			t.Errorf("the entry of writer %d is lost", i)
		}
	}
	if left, err := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("the directory holds %v, %v", left, err)
	}
}

func TestWriteFollowsALink(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "shared.json"), filepath.Join(dir, baseline.Name)
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	for _, name := range []string{"first.go", "second.go"} {
		update(t, link, nil, leak(filepath.Join(dir, name), 1))
		if text, err := os.ReadFile(target); !strings.Contains(string(text), name) {
			t.Errorf("the target holds %s, %v", text, err)
		}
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
