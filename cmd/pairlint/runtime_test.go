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

// TestRuntimeUsers lints a separate module that uses handle and native. With no
// rule file, the findings must be those of its "// want CHECK" comments.
func TestRuntimeUsers(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	err = errors.Join(
		os.CopyFS(dir, os.DirFS("testdata/modules/runtime")),
		os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/user\n\ngo 1.26.0\n"), 0o666),
		os.WriteFile(filepath.Join(dir, "go.work"), fmt.Appendf(nil, "go 1.26.0\n\nuse .\nuse %q\n", root), 0o666),
	)
	source, readErr := os.ReadFile(filepath.Join(dir, "wrong.go"))
	if err := errors.Join(err, readErr); err != nil {
		t.Fatal(err)
	}
	var want, got []string
	for i, line := range strings.Split(string(source), "\n") {
		if _, check, ok := strings.Cut(line, "// want "); ok {
			want = append(want, fmt.Sprintf("wrong.go:%d:%s", i+1, strings.TrimSpace(check)))
		}
	}

	lint := exec.Command("pairlint")
	lint.Dir = dir
	lint.Env = append(lint.Environ(), "GOFLAGS=-buildvcs=false", "GOWORK="+filepath.Join(dir, "go.work"))
	out, err := lint.CombinedOutput()
	for _, m := range findingLine.FindAllStringSubmatch(string(out), -1) {
		got = append(got, m[1]+":"+m[3])
	}
	if lint.ProcessState.ExitCode() != 1 || !slices.Equal(got, want) {
		t.Errorf("%v\n got %q\nwant %q\n%s", err, got, want, out)
	}
}
