package proptest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/finding"
	"github.com/pairlint/pairlint/internal/lint"
	"github.com/pairlint/pairlint/internal/patch"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/rules"
)

// A repair is a function after -fix=unsafe, with the number of leaks that it claims to have removed.
type repair struct {
	Func
	removed int
}

func TestFixedFunctionsRunRight(t *testing.T) {
	sample := chosenSample(t)
	repairs := repairAll(t, sample.Funcs)
	var before []Outcome
	var originals, fixed []Func
	for i, f := range sample.Funcs {
		if r, ok := repairs[f.Name]; ok {
			before, originals, fixed = append(before, sample.Outcomes[i]), append(originals, f), append(fixed, r.Func)
		}
	}
	after, err := Execute(t.Context(), fixed)
	if err != nil {
		t.Fatal(err)
	}
	removed, wrong := 0, 0
	for i, f := range fixed {
		removed += repairs[f.Name].removed
		if problem := judgeRepair(before[i], after[i], repairs[f.Name].removed); problem != "" {
			if wrong++; wrong <= *show {
				t.Errorf("%s: %v became %v\n%s\n%s", problem, before[i].Faults, after[i].Faults, originals[i].Source, f.Source)
			}
		}
	}
	leaks := sample.Count(finding.Leak) + sample.Count(finding.PanicLeak)
	t.Logf("-seed=%d: fixed %d of %d leaks in %d functions, %d of them wrongly", *seed, removed, leaks, len(fixed), wrong)
	if *only < 0 && removed < leaks/4 {
		t.Errorf("too few fixes to judge them by")
	}
	for _, again := range repairAll(t, fixed) {
		t.Errorf("a second run changes:\n%s", again.Source)
	}
}

func judgeRepair(before, after Outcome, removed int) string {
	count := func(o Outcome, checks ...string) int {
		return len(slices.DeleteFunc(slices.Clone(o.Faults), func(f Fault) bool { return !slices.Contains(checks, f.Check) }))
	}
	switch {
	case after.Undecided != "":
		return after.Undecided
	case after.Runs != before.Runs || after.Trace != before.Trace:
		return "it does something else"
	case count(after, finding.DoubleRelease) > count(before, finding.DoubleRelease):
		return "it releases twice"
	case count(after, finding.Leak, finding.PanicLeak) > count(before, finding.Leak, finding.PanicLeak)-removed:
		return "a leak is left"
	}
	return ""
}

// repairAll returns the functions that have fixes, by name.
func repairAll(t *testing.T, funcs []Func) map[string]repair {
	var mu sync.Mutex
	var fixes []*report.Fix
	removed := map[string]int{}
	_, err := Analyze(t.Context(), t.TempDir(), funcs, func(config *rules.Config) *analysis.Analyzer {
		linter := &lint.Linter{Settings: settings.Settings{Rules: config}}
		return &analysis.Analyzer{Name: "fixer", Doc: "collect fixes", FactTypes: lint.FactTypes(), Run: func(pass *analysis.Pass) (any, error) {
			result := linter.Run(pass)
			err := linter.AddFixes(pass, result, lint.Fixes{Unsafe: true})
			mu.Lock()
			defer mu.Unlock()
			for _, f := range result.Findings {
				if f.UnsafeFix != nil {
					fixes = append(fixes, f.UnsafeFix)
					removed[f.Func]++
				}
			}
			return nil, err
		}}
	})
	if err != nil {
		t.Fatal(err)
	}
	files, err := patch.Apply(fixes)
	if err != nil {
		t.Fatal(err)
	}
	sources := map[string]string{}
	for _, file := range files {
		syntax, err := parser.ParseFile(token.NewFileSet(), file.Name, file.After, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				sources[fn.Name.Name] = strings.TrimSpace(string(file.After[fn.Pos()-syntax.FileStart:fn.End()-syntax.FileStart])) + "\n"
			}
		}
	}
	repairs := map[string]repair{}
	for _, f := range funcs {
		if removed[f.Name] > 0 {
			f.Source = sources[f.Name]
			repairs[f.Name] = repair{f, removed[f.Name]}
		}
	}
	return repairs
}
