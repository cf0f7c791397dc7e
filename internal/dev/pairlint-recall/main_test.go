//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/pairlint/pairlint/internal/cli/mirror"
)

// oldFinding is what a stand-in for pairlint says of the function Leaky.
const oldFinding = `{"check": "leak", "start": {"file": "a.go", "line": 75}}`

// setUp extracts the module, and writes a shell script to stand in for pairlint.
func setUp(t *testing.T, script string) (archive *txtar.Archive, dir, pairlint string) {
	archive, err := txtar.ParseFile("testdata/module.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	dir, pairlint = mirror.Real(t.TempDir()), filepath.Join(t.TempDir(), "pairlint")
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(pairlint, []byte("#!/bin/sh\n"+script), 0o777); err != nil {
		t.Fatal(err)
	}
	return archive, dir, pairlint
}

func TestCode(t *testing.T) {
	archive, dir, pairlint := setUp(t, `go build -tags extra ./... || exit 2
		cat a.go c/c.go >"$0.saw"
		echo '{"complete": true, "findings": [`+oldFinding+`]}'; exit 1`)
	target, err := parseTarget(dir + " ./... -tags extra")
	if err != nil {
		t.Fatal(err)
	}
	w, err := newWorkspace(t.Context(), target, pairlint)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = w.mirror.Close() }()
	before, err := w.lint(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	code, err := load(t.Context(), w, "")
	if err != nil {
		t.Fatal(err)
	}
	candidates := code.candidates(before)

	t.Run("candidates", func(t *testing.T) {
		var got, want []string
		for _, r := range candidates {
			got = append(got, r.fn.file.name+":"+strconv.Itoa(r.line)+" "+r.pair)
		}
		mark := regexp.MustCompile(` // (\w+\.\w+)$`)
		for _, f := range archive.Files {
			for i, line := range strings.Split(string(f.Data), "\n") {
				if m := mark.FindStringSubmatch(line); m != nil {
					want = append(want, filepath.Join(dir, f.Name)+":"+strconv.Itoa(i+1)+" "+m[1])
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	})

	t.Run("interference", func(t *testing.T) {
		var got []string
		for i, a := range candidates {
			for _, b := range candidates[i+1:] {
				if code.interfere(a, b) {
					got = append(got, a.fn.object.Name()+"-"+b.fn.object.Name())
				}
			}
		}
		// Through a field, through two calls, and in one function. Read and Write share only a lock that each takes.
		if want := []string{"Open-Close", "Read-Indirect", "Write-Write"}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})

	t.Run("deletion", func(t *testing.T) {
		if _, err := w.lint(t.Context(), candidates); err != nil {
			t.Fatalf("the mutant does not compile: %v", err)
		}
		saw := read(t, pairlint+".saw")
		if left := regexp.MustCompile(`Unlock|C\.free|cancel\(`).FindString(saw); left != "" {
			t.Errorf("%s is left in\n%s", left, saw)
		}
		whole := read(t, filepath.Join(dir, "a.go")) + read(t, filepath.Join(dir, "c/c.go"))
		if got, want := strings.Count(saw, "\n"), strings.Count(whole, "\n"); got != want {
			t.Errorf("the mutant has %d lines, want %d", got, want)
		}
		for _, f := range archive.Files {
			for _, root := range []string{dir, w.image} {
				if name := filepath.Join(root, f.Name); read(t, name) != string(f.Data) {
					t.Errorf("%s has changed", name)
				}
			}
		}
	})
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestRun(t *testing.T) {
	// It reports the deletion in Read, and fails on that in Background.
	_, dir, pairlint := setUp(t, `grep -q 'cancel()' a.go || { echo crash >&2; exit 2; }
		grep -q 'defer s.mu' a.go || new=', {"check": "leak", "start": {"file": "a.go", "line": 36}}'
		echo '{"complete": true, "findings": [`+oldFinding+`'"$new"']}'; exit 1`)
	var stdout, stderr strings.Builder
	status := run(t.Context(), []string{"-v", pairlint, dir + " ."}, &stdout, &stderr)
	summary, got, _ := strings.Cut(strings.ReplaceAll(stdout.String(), dir+"/", ""), "\n")
	const want = `
| Deleted | Deletions | Reported |
|---|---|---|
| An unlock | 3 | 1 (33%) |
| A release of C memory | 0 | 0 |
| Any other | 3 | 0 (0%) |
| All | 6 | 1 (17%) |
| Of those, beside the acquire | 5 | 1 (20%) |

Missed:
a.go:25: Open: f.Close()
a.go:32: (*Store).Close: _ = s.file.Close()
a.go:44: (*Store).Write: s.mu.Unlock()
a.go:47: (*Store).Write: s.mu.Unlock()
a.go:54: Indirect: defer b.Free()
`
	if got != want || !strings.Contains(summary, "7 of 7 releases deleted") {
		t.Errorf("got\n%s\nwant 7 deletions and\n%s", &stdout, want)
	}
	failure := regexp.MustCompile(`a.go:60: Background: cancel\(\).*\ncrash`)
	if status != 2 || !failure.MatchString(stderr.String()) {
		t.Errorf("got status %d and %q, want 2 and %q", status, &stderr, failure)
	}
}

func TestStandardLibrary(t *testing.T) {
	// Once the mirror's ReadDir lacks its Close, it reports that as the build cache would: in an earlier mirror.
	_, dir, pairlint := setUp(t, `file=$(go list -f '{{.Dir}}' io/ioutil)/ioutil.go
		line=$(grep -n 'os.Open(' "$file" | cut -d: -f1)
		old='{"check": "leak", "start": {"file": "/earlier'$$$file'", "line": 1}}'
		grep -q 'f.Close()' "$file" || new=', {"check": "leak", "start": {"file": "/earlier'$file'", "line": '$line'}}'
		echo '{"complete": true, "findings": ['"$old$new"']}'; exit 1`)
	var stdout, stderr strings.Builder
	status := run(t.Context(), []string{pairlint, dir + " io/ioutil log"}, &stdout, &stderr)
	// The old finding is never taken for a new one, so the unlock in package log is missed.
	const want = "| An unlock | 1 | 0 (0%) |\n| A release of C memory | 0 | 0 |\n| Any other | 1 | 1 (100%) |\n"
	if status != 0 || !strings.Contains(stdout.String(), want) {
		t.Errorf("got status %d and\n%s%s\nwant 0 and\n%s", status, &stdout, &stderr, want)
	}
}

func TestUnusableTarget(t *testing.T) {
	const clean = `echo '{"complete": true}'`
	cases := []struct{ name, script, target, want string }{
		{"no directory", clean, "DIR/missing", "no such file"},
		{"flag that writes", clean, "DIR . -fix", "not defined: -fix"},
		{"absolute pattern", clean, "DIR DIR", "outside main module"},
		{"incomplete", `echo '{"complete": false}'`, "DIR .", "not complete"},
		{"silent failure", "exit 1", "DIR .", "reading its report"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			_, dir, pairlint := setUp(t, c.script)
			var stdout, stderr strings.Builder
			status := run(t.Context(), []string{pairlint, strings.ReplaceAll(c.target, "DIR", dir)}, &stdout, &stderr)
			if status != 2 || !strings.Contains(stderr.String(), c.want) || !strings.Contains(stdout.String(), "All | 0 | 0") {
				t.Errorf("got status %d and\n%s%s\nwant 2, no deletion, and %q", status, &stdout, &stderr, c.want)
			}
		})
	}
}

func TestOwnPairs(t *testing.T) {
	_, dir, pairlint := setUp(t, `echo '{"complete": true, "findings": [`+oldFinding+`]}'; exit 1`)
	var stdout, stderr strings.Builder
	status := run(t.Context(), []string{"-v", "-pairs", filepath.Join(dir, ".pairlint.toml"), pairlint, dir + " ."}, &stdout, &stderr)
	_, missed, _ := strings.Cut(strings.ReplaceAll(stdout.String(), dir+"/", ""), "Missed:\n")
	if want := "a.go:54: Indirect: defer b.Free()\n"; status != 0 || missed != want {
		t.Errorf("got status %d and\n%s%s\nwant 0 and only\n%s", status, &stdout, &stderr, want)
	}
}
