package check_test

import (
	"flag"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite testdata/messages.txt")

// TestMessages compares the wording and path of every finding with a golden file.
func TestMessages(t *testing.T) {
	const golden = "testdata/messages.txt"
	findings := slices.Sorted(maps.Values(load(t).findings))
	got := strings.Join(findings, "")
	if internal := regexp.MustCompile(`_Cfunc_|_C2func_|_Ctype_|_cgo|\bt\d+\b|\$\d`).FindString(got); internal != "" {
		t.Errorf("a message has the internal name %q", internal)
	}
	if *update {
		if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range findings {
		if !strings.Contains(string(want), text) {
			t.Errorf("not in %s:\n%s", golden, text)
		}
	}
	if got != string(want) {
		t.Errorf("the messages differ from %s; read them, and run the test with -update", golden)
	}
}
