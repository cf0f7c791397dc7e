package analyzer_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/pairlint/pairlint/analyzer"
	"github.com/pairlint/pairlint/rules"
)

func diagnostics(t *testing.T, a *analysis.Analyzer, pattern string) []analysis.Diagnostic {
	t.Helper()
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule}, pattern)
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatal("the packages do not load: ", err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{a}, pkgs, &checker.Options{SanityCheck: true})
	if err != nil {
		t.Fatal(err)
	}
	if err := graph.Roots[0].Err; err != nil {
		t.Fatal(err)
	}
	return graph.Roots[0].Diagnostics
}

func TestAnalyzerFindsTheRules(t *testing.T) {
	t.Chdir("testdata")
	var got []string
	for _, d := range diagnostics(t, analyzer.Analyzer, "./app") {
		got = append(got, d.Category)
		if !strings.HasPrefix(d.Message, d.Category+": ") || len(d.Related) == 0 {
			t.Errorf("%q of category %q has a path of %d steps", d.Message, d.Category, len(d.Related))
		}
	}
	if want := []string{"leak", "panic-leak"}; !slices.Equal(got, want) {
		t.Errorf("the categories are %q, want %q", got, want)
	}
}

func TestFaultInDependency(t *testing.T) {
	t.Chdir("testdata")
	misspelt, err := rules.Parse("rules.toml", []byte(`
[[func]]
name = "example.com/m/res.missing"
panics = true`))
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		config *rules.Config
		want   string
	}{
		{misspelt, "res.missing"},
		{nil, "internal error in package example.com/m/res"}, // the analysis panics
	} {
		got := diagnostics(t, analyzer.New(test.config), "./top")
		if !slices.ContainsFunc(got, func(d analysis.Diagnostic) bool {
			return d.Category == "fault" && strings.Contains(d.Message, test.want)
		}) {
			t.Errorf("no fault mentions %q in %+v", test.want, got)
		}
	}
}
