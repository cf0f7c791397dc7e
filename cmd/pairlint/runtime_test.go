package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestRuntimeUsers lints a separate module that uses handle and native.
func TestRuntimeUsers(t *testing.T) { checkWants(t, userModule(t, "runtime")) }

// userModule copies a fixture into a module of its own, which can import this one.
func userModule(t *testing.T, fixture string) (dir string) {
	t.Helper()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	dir = t.TempDir()
	err = errors.Join(
		os.CopyFS(dir, os.DirFS("testdata/modules/"+fixture)),
		os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/user\n\ngo 1.26.0\n"), 0o666),
		os.WriteFile(filepath.Join(dir, "go.work"), fmt.Appendf(nil, "go 1.26.0\n\nuse .\nuse %q\n", root), 0o666),
	)
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// checkWants lints the module in dir. With no rule file, the findings must be those
// of its "// want CHECK" comments.
func checkWants(t *testing.T, dir string) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	var want, got []string
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(source), "\n") {
			if _, check, ok := strings.Cut(line, "// want "); ok {
				want = append(want, fmt.Sprintf("%s:%d:%s", filepath.Base(file), i+1, strings.TrimSpace(check)))
			}
		}
	}

	lint := exec.Command("pairlint")
	lint.Dir = dir
	lint.Env = append(lint.Environ(), "GOFLAGS=-buildvcs=false", "GOWORK=auto")
	out, err := lint.CombinedOutput()
	for _, m := range findingLine.FindAllStringSubmatch(string(out), -1) {
		got = append(got, m[1]+":"+m[3])
	}
	if lint.ProcessState.ExitCode() != 1 || !slices.Equal(got, want) {
		t.Errorf("%v\n got %q\nwant %q\n%s", err, got, want, out)
	}
}
