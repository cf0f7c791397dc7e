package packtest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var findingLine = regexp.MustCompile(`(?m)^\w+\.go:(\d+):\d+: ([\w-]+):`)

func TestLintAgainstRealHeaders(t *testing.T) {
	// The fixture is compiled and never linked, so the libraries need not be there.
	lint(t, "gpu", "GOFLAGS=", "CGO_ENABLED=1", "CGO_CFLAGS=-w -I"+fromScript(t, "PAIRLINT_TEST_HEADERS"))
}

func TestLintAgainstRealLibraries(t *testing.T) { lint(t, "libraries") }

func TestLintAgainstRealClients(t *testing.T) {
	t.Parallel()
	lint(t, "clients")
}

// lint requires just the findings that are marked in a fixture of one file.
func lint(t *testing.T, fixture string, env ...string) {
	t.Helper()
	cmd := exec.Command(fromScript(t, "PAIRLINT_TEST_BINARY"), ".")
	cmd.Env = append(os.Environ(), env...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = "testdata/"+fixture, &stderr
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("want findings, got %v\n%s", err, &stderr)
	}
	var got, want []string
	for _, m := range findingLine.FindAllStringSubmatch(string(out), -1) {
		got = append(got, m[1]+" "+m[2])
	}
	text, err := os.ReadFile(cmd.Dir + "/" + fixture + ".go")
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range strings.Split(string(text), "\n") {
		if _, check, ok := strings.Cut(line, "// want "); ok {
			want = append(want, fmt.Sprint(i+1, " ", check))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v\n%s", got, want, out)
	}
}
