package check_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/report/finding"
)

var answerMark = regexp.MustCompile(`// (?:released$|assumes ([a-z-]+))`)

// TestAssumptions requires a proof on each line marked "released", the assumption
// on each line marked "assumes NAME", and such a line for each assumption.
func TestAssumptions(t *testing.T) {
	f := load(t)
	shown := map[string]bool{}
	for at, m := range f.marked(t, answerMark) {
		o, name := f.obligations[at], m[1]
		if name == "" && o.Answer != finding.Released {
			t.Errorf("%s: %q %v, want it released", at, o.Answer, o.Assumptions)
		}
		if shown[name] = true; name != "" && !slices.Contains(o.Assumptions, name) {
			t.Errorf("%s: %q %v, want it to rest on %s", at, o.Answer, o.Assumptions, name)
		}
	}
	for row := range assumption.All.Rows() {
		if !shown[row.Name] {
			t.Errorf("no fixture shows %s", row.Name)
		}
	}
}
