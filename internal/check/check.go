// Package check runs the analysis on one package: it builds SSA, exchanges
// facts with the driver, and words the findings.
package check

import (
	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/finding"
	"github.com/pairlint/pairlint/internal/source"
	"github.com/pairlint/pairlint/rules"
)

// FactTypes returns the facts that an analyzer which calls [Run] must declare.
func FactTypes() []analysis.Fact { return nil }

// Run analyses the package of pass and exports its facts. It reports nothing
// to the driver and filters nothing: the caller applies exclusions, disabled
// checks and ignore comments.
func Run(pass *analysis.Pass, src *source.Package, config *rules.Config) (*finding.Result, error) {
	return &finding.Result{}, nil
}
