package proptest

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/cli/patch"
	"github.com/pairlint/pairlint/internal/lint"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/rules"
)

// A repair is a function after a fix, with the number of leaks that it claims to have removed.
type repair struct {
	Func
	removed int
}

func TestFixedFunctionsRunRight(t *testing.T) {
	sample := chosenSample(t, features|Effects)
	leaks := sample.Count(finding.Leak) + sample.Count(finding.PanicLeak)
	safe, all := repairAll(t, sample.Funcs)
	for mode, repairs := range map[string]map[string]repair{"-fix": safe, "-fix=unsafe": all} {
		var before []Outcome
		var fixed []Func
		for i, f := range sample.Funcs {
			if r, ok := repairs[f.Name]; ok {
				before, fixed = append(before, sample.Outcomes[i]), append(fixed, r.Func)
			}
		}
		after, err := Execute(t.Context(), fixed)
		if err != nil {
			t.Fatal(err)
		}
		removed, wrong := 0, 0
		for i, f := range fixed {
			removed += repairs[f.Name].removed
			if problem := judgeRepair(before[i], after[i], repairs[f.Name].removed, mode == "-fix"); problem != "" {
				if wrong++; wrong <= *show {
					t.Errorf("%s: %s: %v became %v\n%s\n%s", mode, problem, before[i].Faults, after[i].Faults, f.Original, f.Source)
				}
			}
		}
		t.Logf("-seed=%d: %s fixed %d of %d leaks in %d functions, %d of them wrongly", *seed, mode, removed, leaks, len(fixed), wrong)
		if *only < 0 && removed < leaks/12 {
			t.Errorf("%s: too few fixes to judge them by", mode)
		}
		if mode == "-fix=unsafe" {
			_, again := repairAll(t, fixed)
			for _, r := range again {
				t.Errorf("a second run changes:\n%s\n%s", r.Original, r.Source)
			}
		}
	}
}

func judgeRepair(before, after Outcome, removed int, safe bool) string {
	count := func(o Outcome, checks ...string) int {
		return len(slices.DeleteFunc(slices.Clone(o.Faults), func(f Fault) bool { return !slices.Contains(checks, f.Check) }))
	}
	switch {
	case after.Undecided != "":
		return after.Undecided
	case after.Changed != "":
		return "the effects " + after.Changed
	case after.Harmed != "" && safe:
		return "other code suffers in " + after.Harmed
	case count(after, finding.DoubleRelease) > count(before, finding.DoubleRelease):
		return "it releases twice"
	case count(after, finding.Leak, finding.PanicLeak) > count(before, finding.Leak, finding.PanicLeak)-removed:
		return "a leak is left"
	}
	return ""
}

// The test above is only as good as its judge, so give that some fixes which are wrong.
func TestWrongRepairsAreCaught(t *testing.T) {
	const get, early, writer = "h := res.Get(); ", "if oracle.Choose() { return }; ", "w := new(helper.Writer); defer w.Flush(); "
	cases := []struct{ before, after, want string }{
		{get + early + "h.Free()", get + "defer h.Free(); " + early, ""},
		{get + early + "h.Free(); helper.Log(1)", get + "defer h.Free(); " + early + "helper.Log(1)", "the effects"},
		{get + early + "defer helper.Log(1); defer h.Free()", get + "defer h.Free(); " + early + "defer helper.Log(1)", "the effects"},
		{writer + get + "w.Reset(h)", writer + get + "defer h.Free(); w.Reset(h)", "other code suffers"},
	}
	var funcs []Func
	for i, c := range cases {
		name := fmt.Sprint("F", i)
		declare := func(body string) string {
			return "func " + name + "() {\n" + strings.ReplaceAll(body, "; ", "\n") + "\n}\n"
		}
		funcs = append(funcs, Func{Name: name, Source: declare(c.after), Original: declare(c.before), Call: name + "()"})
	}
	after, err := Execute(t.Context(), funcs)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		if got := judgeRepair(Outcome{}, after[i], 0, true); !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", c.after, got, c.want)
		}
	}
}

// repairAll returns the functions that have safe fixes, and any, by name.
func repairAll(t *testing.T, funcs []Func) (safe, all map[string]repair) {
	var mu sync.Mutex
	var findings []lint.Finding
	_, err := Analyze(t.Context(), t.TempDir(), funcs, func(config *rules.Config) *analysis.Analyzer {
		linter := &lint.Linter{Settings: settings.Settings{Rules: config}}
		return &analysis.Analyzer{Name: "fixer", Doc: "collect fixes", FactTypes: lint.FactTypes(), Run: func(pass *analysis.Pass) (any, error) {
			result := linter.Run(pass)
			err := linter.AddFixes(pass, result, lint.Fixes{Unsafe: true})
			mu.Lock()
			defer mu.Unlock()
			findings = append(findings, result.Findings...)
			return nil, err
		}}
	})
	if err != nil {
		t.Fatal(err)
	}
	return repairs(t, funcs, findings, func(f lint.Finding) *report.Fix { return f.Fix }),
		repairs(t, funcs, findings, func(f lint.Finding) *report.Fix { return f.UnsafeFix })
}

func repairs(t *testing.T, funcs []Func, findings []lint.Finding, fixOf func(lint.Finding) *report.Fix) map[string]repair {
	var fixes []*report.Fix
	removed := map[string]int{}
	for _, f := range findings {
		if fix := fixOf(f); fix != nil {
			fixes = append(fixes, fix)
			removed[f.Func]++
		}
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
			f.Original, f.Source = f.Source, sources[f.Name]
			repairs[f.Name] = repair{f, removed[f.Name]}
		}
	}
	return repairs
}
