package vettool

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/check"
	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/infer/survey"
	"github.com/pairlint/pairlint/internal/lint"
)

// A filler analyses a unit, and fills in its record.
type filler func(*Record, *analysis.Pass, *lint.Linter)

// exportInto is all that a dependency does.
func exportInto(r *Record, pass *analysis.Pass, linter *lint.Linter) {
	r.Faults = linter.Export(pass)
}

// lintInto does the job [Lint], or one that asks for fixes.
func lintInto(job Job) filler {
	return func(r *Record, pass *analysis.Pass, linter *lint.Linter) {
		result := linter.Run(pass)
		if job != Lint {
			if err := linter.AddFixes(pass, result, lint.Fixes{Unsafe: true, Only: job.fixes}); err != nil {
				r.Warnings = append(r.Warnings, fmt.Sprintf("no fixes for package %s: %v", pass.Pkg.Path(), err))
			}
		}
		r.Done, r.Stats, r.Faults = true, result.Stats, result.Faults
		for _, f := range result.Findings {
			r.Findings = append(r.Findings, f.Finding)
		}
	}
}

// surveyInto does the job [Survey]. Inference reads the summaries of dependencies, so it makes those too.
func surveyInto(r *Record, pass *analysis.Pass, linter *lint.Linter) {
	r.Done, r.Faults = true, linter.Export(pass)
	if len(r.Faults) > 0 {
		return
	}
	src, err := source.Load(pass.Fset, pass.Files)
	var known *check.Known
	if err == nil {
		known, err = check.Learn(pass, src, linter.Rules)
	}
	if err != nil {
		r.Faults = []string{err.Error()}
		return
	}
	r.Survey = survey.Run(pass, src, known.Rules, known.Declarations)
}
