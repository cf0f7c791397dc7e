package vettool

import (
	"fmt"
	"path/filepath"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/lint"
	"github.com/pairlint/pairlint/internal/settings"
)

// bare prepares a unit of a go vet that the user started.
func bare(u *unit, options settings.Options, fix bool) (*analysis.Analyzer, error) {
	if options.Config != "" || options.Baseline != "" {
		return nil, fmt.Errorf("go vet would miss edits to a file that a flag names; set %s or %s instead", settings.ConfigEnv, settings.BaselineEnv)
	}
	dir, known := recallDir()
	if !known {
		dir = u.Dir
		if !u.own() {
			options = options.WithoutSearch()
		}
	}
	if !u.own() && u.VetxOnly {
		options.Baseline = settings.Off // nothing is reported, so save reading it
	}
	s, err := options.Load(dir)
	if err != nil {
		return nil, err
	}
	if u.own() {
		if err := u.relocateCgo(); err != nil {
			return nil, err
		}
		// The cache does not tell a target from a dependency, so a package that
		// stays silent now would stay silent when it is asked for.
		if !fix && !u.neverTarget() {
			u.VetxOnly = false
		}
	}
	linter := &lint.Linter{Settings: *s}
	return newAnalyzer(lint.FactTypes(), func(pass *analysis.Pass) error {
		result := linter.Run(pass)
		if fix && u.own() && !u.VetxOnly {
			if err := linter.AddFixes(pass, result, false); err != nil {
				return err
			}
		}
		for _, f := range result.Findings {
			d := f.Diagnostic()
			// As related information, each step would print like a finding.
			d.Message += f.PathText(filepath.Dir(f.Start.File))
			pass.Report(d)
		}
		result.ReportFaults(pass)
		return nil
	}), nil
}

// neverTarget reports whether the unit is a package without the test files that
// it has. go vet checks the variant with them, which would repeat each finding.
func (u *unit) neverTarget() bool {
	return !u.tested() && alwaysTested(u.Dir)
}
