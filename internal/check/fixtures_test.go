package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/pairlint/pairlint/internal/check"
	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// A fixture is the analysed module under testdata/src.
type fixture struct {
	root        string
	files       []string
	findings    map[string]string             // the text of each, by "file:line: check"
	open        map[string]string             // the reason of each undecided obligation, by "file:line"
	obligations map[string]finding.Obligation // the last on each line, by "file:line"
	faults      []finding.Fault
}

var fixtures = sync.OnceValues(func() (*fixture, error) {
	root, err := filepath.Abs("../../testdata/src")
	if err != nil {
		return nil, err
	}
	config, err := rules.Load(filepath.Join(root, rules.FileName))
	if err != nil {
		return nil, err
	}
	pkgs, err := packages.Load(&packages.Config{Dir: root, Mode: packages.LoadAllSyntax | packages.NeedModule, Tests: true}, "./...")
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(pkgs) > 0 {
		return nil, fmt.Errorf("the fixtures do not compile")
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{analyzerFor(config)}, pkgs, nil)
	if err != nil {
		return nil, err
	}
	f := &fixture{root: root, findings: map[string]string{}, open: map[string]string{}, obligations: map[string]finding.Obligation{}}
	for action := range graph.All() {
		if action.Err != nil {
			return nil, action.Err
		}
		if action.IsRoot {
			f.add(action.Package, action.Result.(*finding.Result))
		}
	}
	return f, nil
})

func analyzerFor(config *rules.Config) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: "check", Doc: "returns the result of check.Run",
		FactTypes: check.FactTypes(), ResultType: reflect.TypeFor[*finding.Result](),
		Run: func(pass *analysis.Pass) (any, error) {
			src, err := source.Load(pass.Fset, pass.Files)
			if err != nil {
				return nil, err
			}
			return check.Run(pass, src, config, check.Options{})
		},
	}
}

func (f *fixture) add(pkg *packages.Package, result *finding.Result) {
	relative := func(name string) string {
		return filepath.ToSlash(strings.TrimPrefix(name, f.root+string(filepath.Separator)))
	}
	for _, name := range pkg.GoFiles {
		if strings.HasPrefix(name, f.root) && !slices.Contains(f.files, relative(name)) {
			f.files = append(f.files, relative(name))
		}
	}
	for _, found := range result.Findings {
		at := pkg.Fset.Position(found.Pos)
		text := fmt.Sprintf("%s:%d:%d: %s: %s\n", relative(at.Filename), at.Line, at.Column, found.Check, found.Message)
		if found.Minor {
			f.findings[fmt.Sprintf("%s:%d: minor", relative(at.Filename), at.Line)] = fmt.Sprintf("%s:%d: minor\n", relative(at.Filename), at.Line)
		}
		for _, step := range found.Path {
			pos := pkg.Fset.Position(step.Pos)
			text += fmt.Sprintf("    %d:%d: %s\n", pos.Line, pos.Column, step.Text)
		}
		f.findings[fmt.Sprintf("%s:%d: %s", relative(at.Filename), at.Line, found.Check)] = text
	}
	for _, o := range result.Obligations {
		at := pkg.Fset.Position(o.Pos)
		line := fmt.Sprintf("%s:%d", relative(at.Filename), at.Line)
		if f.obligations[line] = o; o.Answer == finding.Undecided {
			f.open[line] = o.Reason
		}
	}
	f.faults = append(f.faults, result.Faults...)
}

func load(t *testing.T) *fixture {
	t.Helper()
	f, err := fixtures()
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// marked returns the submatches of each line that has a mark, by "file:line".
func (f *fixture) marked(t *testing.T, mark *regexp.Regexp) map[string][]string {
	marks := map[string][]string{}
	for _, name := range f.files {
		text, err := os.ReadFile(filepath.Join(f.root, name))
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(text), "\n") {
			if m := mark.FindStringSubmatch(line); m != nil {
				marks[fmt.Sprintf("%s:%d", name, i+1)] = m
			}
		}
	}
	return marks
}

var mark = regexp.MustCompile(`// (want|undecided)((?: [a-z-]+)*)$`)

// TestMarks requires a finding on each line marked "want CHECK" and on no
// other, the word "minor" after the check of a minor one, and an undecided obligation on each line marked "undecided".
func TestMarks(t *testing.T) {
	f := load(t)
	for _, fault := range f.faults {
		t.Errorf("fault in %s: %s", fault.Func, fault.Message)
	}
	wanted := map[string]bool{}
	for at, m := range f.marked(t, mark) {
		if m[1] == "undecided" && f.open[at] == "" {
			t.Errorf("%s: not undecided", at)
		}
		for _, check := range strings.Fields(m[2]) {
			if wanted[at+": "+check] = true; f.findings[at+": "+check] == "" {
				t.Errorf("%s: missed %s %s", at, check, f.open[at])
			}
		}
	}
	if len(wanted) == 0 {
		t.Fatal("the fixtures have no marks")
	}
	for at, text := range f.findings {
		if !wanted[at] {
			t.Errorf("false alarm: %s", text)
		}
	}
}
