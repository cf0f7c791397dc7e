package check_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// TestExits requires an exit on each line of testdata/exits that is marked, and on no other.
func TestExits(t *testing.T) {
	config, err := rules.Load("")
	if err != nil {
		t.Fatal(err)
	}
	pkgs, err := packages.Load(&packages.Config{Dir: "testdata/exits", Mode: packages.LoadAllSyntax | packages.NeedModule}, ".")
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatal("the fixture does not load:", err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{analyzerFor(config)}, pkgs, nil)
	if err != nil || graph.Roots[0].Err != nil {
		t.Fatal(err, graph.Roots[0].Err)
	}
	got, want := map[string]string{}, map[string]string{}
	for _, f := range graph.Roots[0].Result.(*finding.Result).Findings {
		for _, exit := range f.Exits {
			at := pkgs[0].Fset.Position(exit.Step.Pos)
			got[fmt.Sprintf("%s:%d", filepath.Base(at.Filename), at.Line)], _, _ = strings.Cut(exit.Name, " #")
		}
	}
	for _, name := range pkgs[0].GoFiles {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(text), "\n") {
			if _, words, ok := strings.Cut(line, "// exit: "); ok {
				want[fmt.Sprintf("%s:%d", filepath.Base(name), i+1)] = words
			}
		}
	}
	lines := maps.Clone(got)
	maps.Copy(lines, want)
	for at := range lines {
		if got[at] != want[at] {
			t.Errorf("%s: the exit is %q, want %q", at, got[at], want[at])
		}
	}
}
