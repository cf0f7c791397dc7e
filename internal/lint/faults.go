package lint

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// A faultsFact lists what could not be analysed in a package or below it. Only
// a package with faults has one.
type faultsFact struct{ Faults []string }

func (*faultsFact) AFact() {}

func (f *faultsFact) String() string { return "faults(" + strings.Join(f.Faults, "; ") + ")" }

// shareFaults returns own together with the faults of the imports, and passes
// them all on, since a driver need not carry a package fact past its direct importers.
func shareFaults(pass *analysis.Pass, own []string) []string {
	all := own
	for _, pkg := range pass.Pkg.Imports() {
		var fact faultsFact
		if pass.ImportPackageFact(pkg, &fact) {
			all = append(all, fact.Faults...)
		}
	}
	slices.Sort(all)
	all = slices.Compact(all)
	if len(all) > 0 {
		pass.ExportPackageFact(&faultsFact{all})
	}
	return all
}
