package proptest

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

func TestCompare(t *testing.T) {
	leak, double := Finding{Fault: Fault{2, finding.Leak}}, Finding{Fault: Fault{3, finding.DoubleRelease}}
	cases := []struct {
		name string
		got  []Finding
	}{
		{"Agrees", []Finding{double, leak}},
		{"Missed", []Finding{leak}},
		{"Repeated", []Finding{leak, leak, double}},
		{"OtherLine", []Finding{{Fault: Fault{1, finding.Leak}}, double}},
		{"OtherCheck", []Finding{{Fault{2, finding.PanicLeak}, "lost"}, double}},
	}
	sample, found := &Sample{}, map[string][]Finding{}
	for i, c := range cases {
		sample.Funcs = append(sample.Funcs, Func{Name: c.name, Source: strings.Repeat("text\n", len(cases)-i)})
		sample.Outcomes = append(sample.Outcomes, Outcome{Faults: []Fault{leak.Fault, double.Fault}})
		found[c.name] = c.got
	}
	disagreements := Compare(sample, found)
	var names []string
	for _, d := range disagreements {
		names = append(names, d.Func.Name)
	}
	if want := []string{"OtherCheck", "OtherLine", "Repeated", "Missed"}; !slices.Equal(names, want) {
		t.Fatalf("got %v, want %v", names, want)
	}
	want := "  1  text\nwant [2:leak 3:double-release]\ngot  [2:panic-leak 3:double-release]\n     2:panic-leak: lost\n"
	if got := disagreements[0].String(); !strings.HasPrefix(got, want) {
		t.Errorf("got\n%swant it to start with\n%s", got, want)
	}
}

// flagGets reports each mention of a function named Get.
func flagGets(*rules.Config) *analysis.Analyzer {
	return &analysis.Analyzer{Name: "gets", Doc: "flag Get", Run: func(pass *analysis.Pass) (any, error) {
		for id := range pass.TypesInfo.Uses {
			if id.Name == "Get" {
				pass.Report(analysis.Diagnostic{Pos: id.Pos(), Category: finding.Leak, Message: "get"})
			}
		}
		return nil, nil
	}}
}

func TestAnalyzeCountsLinesWithinFunctions(t *testing.T) {
	funcs := []Func{
		{Name: "First", Source: "func First() {\n\truntime.Goexit()\n}\n"},
		{Name: "Second", Source: "func Second() {\n\thelper.Check1()\n\tres.Get()\n}\n"},
	}
	found, err := Analyze(t.Context(), t.TempDir(), funcs, flagGets)
	if err != nil {
		t.Fatal(err)
	}
	want := []Finding{{Fault{3, finding.Leak}, "get"}}
	if len(found.ByFunc) != 1 || !slices.Equal(found.ByFunc["Second"], want) {
		t.Errorf("got %v, want %v in Second alone", found.ByFunc, want)
	}
	if len(found.Elsewhere) == 0 {
		t.Error("the findings in package helper were dropped")
	}
}
