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

var findingLine = regexp.MustCompile(`(?m)^gpu\.go:(\d+):\d+: ([\w-]+):`)

func TestLintAgainstRealHeaders(t *testing.T) {
	cmd := exec.Command(fromScript(t, "PAIRLINT_TEST_BINARY"), "./...")
	// The fixture is compiled and never linked, so the libraries need not be there.
	cmd.Env = append(os.Environ(), "GOFLAGS=", "CGO_ENABLED=1", "CGO_CFLAGS=-w -I"+fromScript(t, "PAIRLINT_TEST_HEADERS"))
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = "testdata/gpu", &stderr
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("want findings, got %v\n%s", err, &stderr)
	}
	var got, want []string
	for _, m := range findingLine.FindAllStringSubmatch(string(out), -1) {
		got = append(got, m[1]+" "+m[2])
	}
	text, err := os.ReadFile("testdata/gpu/gpu.go")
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
