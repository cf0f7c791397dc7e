package fix_test

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	udiff "github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/pairlint/pairlint/internal/cli/patch"
	"github.com/pairlint/pairlint/internal/lint"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/rules"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// doubtful lists the packages in which no fix is safe.
var doubtful = []string{"commits", "handed", "kept", "lasting", "none", "operands", "shared", "unfit", "unsure", "winding"}

// certain lists those in which each finding has a safe fix.
var certain = []string{"everyday", "order"}

func TestGolden(t *testing.T) {
	dir, err := filepath.Abs("testdata/module")
	if err != nil {
		t.Fatal(err)
	}
	var safe, onlyUnsafe []*report.Fix
	var unfixed strings.Builder
	for _, f := range findings(t, dir) {
		// No update of the golden files can make these right.
		pkg := filepath.Base(filepath.Dir(f.Start.File))
		if slices.Contains(doubtful, pkg) && f.Fix != nil || slices.Contains(certain, pkg) && f.Fix == nil {
			t.Errorf("%s in package %s has the safe fix %v", f.Func, pkg, f.Fix)
		}
		switch {
		case f.Fix != nil:
			safe = append(safe, f.Fix)
		case f.UnsafeFix != nil:
			onlyUnsafe = append(onlyUnsafe, f.UnsafeFix)
			unfixed.WriteString(f.Func + ": " + f.Check + ": unsafe, since " + f.UnsafeFix.Doubt + "\n")
		default:
			unfixed.WriteString(f.Func + ": " + f.Check + ": no fix\n")
		}
	}
	compare(t, "testdata/safe.diff", diff(t, dir, safe))
	compare(t, "testdata/unsafe.diff", diff(t, dir, onlyUnsafe))
	compare(t, "testdata/unfixed.txt", unfixed.String())
}

func findings(t *testing.T, dir string) []report.Finding {
	config, err := rules.Load(filepath.Join(dir, rules.FileName))
	if err != nil {
		t.Fatal(err)
	}
	pkgs, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.LoadSyntax | packages.NeedModule}, "./...")
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatal("loading the module:", err)
	}
	for _, pkg := range pkgs {
		// The packs say enough of the standard library, and analysing it would outweigh all the rest.
		maps.DeleteFunc(pkg.Imports, func(path string, _ *packages.Package) bool { return !strings.HasPrefix(path, "example.com/") })
	}
	var mu sync.Mutex
	var all []report.Finding
	linter := &lint.Linter{Settings: settings.Settings{Rules: config}}
	fixer := &analysis.Analyzer{Name: "fixer", Doc: "collect fixes", FactTypes: lint.FactTypes(), Run: func(pass *analysis.Pass) (any, error) {
		result := linter.Run(pass)
		if err := linter.AddFixes(pass, result, lint.Fixes{Unsafe: true}); err != nil || len(result.Faults) > 0 {
			t.Error(err, result.Faults)
		}
		mu.Lock()
		defer mu.Unlock()
		for _, f := range result.Findings {
			all = append(all, f.Finding)
		}
		return nil, nil
	}}
	if _, err := checker.Analyze([]*analysis.Analyzer{fixer}, pkgs, nil); err != nil {
		t.Fatal(err)
	}
	report.Sort(all)
	return all
}

func diff(t *testing.T, dir string, fixes []*report.Fix) string {
	files, err := patch.Apply(fixes)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := patch.Diff(&text, dir, files); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func compare(t *testing.T, golden, got string) {
	if *update {
		if err := os.WriteFile(golden, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	if got != string(want) {
		t.Errorf("%s differs; -update rewrites it:\n%s", golden, udiff.Unified("want", "got", string(want), got))
	}
}
