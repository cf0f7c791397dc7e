// Package job says what the command can ask of one package, and does it.
package job

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/check"
	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/infer/survey"
	"github.com/pairlint/pairlint/internal/lint"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/rules"
)

// A Kind is a sort of job. All but Check export the same facts.
type Kind string

// The kinds, by what they fill in a [Record].
const (
	Check   Kind = "check"   // nothing: the package is only type-checked
	Export  Kind = "export"  // Faults and Fits, as a dependency must
	Lint    Kind = "lint"    // those, Findings and Stats
	Fix     Kind = "fix"     // the same, and the findings have their fixes
	Locate  Kind = "locate"  // those of Lint, and Acquires
	Account Kind = "account" // those of Lint, and the Accounts of [Job.Lines]
	Survey  Kind = "survey"  // Faults, Fits and Survey
	Visit   Kind = "visit"   // Faults and Fits, and [Job.Visit] is called
)

// A Job is what is asked of a package.
type Job struct {
	Kind Kind
	// Only, if not empty, has the starts of the only findings that a fix may touch.
	Only []report.Position
	// Lines are what a job of the kind Account is about, and what Preview is.
	Lines lint.Lines
	// Preview, if not nil, is given the result of [lint.Linter.Preview] before a job of the kind Locate
	// analyses the package that has the lines. It is not called if the cache answers, but can be after the run is cancelled.
	Preview func([]report.Finding)
	// Visit is given each package of a job of that kind, which no cache answers, after its facts are exported. Several
	// calls can run at once, and one can go on for a moment after its run is cancelled. The pass has the files as they
	// were analysed in ReadFile. Neither argument may be kept.
	Visit func(*analysis.Pass, *rules.Config)
}

// Do does the job on the package of pass, all of whose dependencies were analysed under config too.
func (j Job) Do(pass *analysis.Pass, config *rules.Config) *Record {
	r := new(Record)
	if j.Kind == Check {
		return r
	}
	assumeSameRules(pass, config)
	linter := &lint.Linter{Settings: settings.Settings{Rules: config}, ReadFile: pass.ReadFile}
	linter.OwnsTypes = j.Kind == Export || j.Kind == Lint || j.Kind == Fix
	switch j.Kind {
	case Lint, Fix, Locate, Account:
		j.lint(r, pass, linter)
	default:
		r.Faults = linter.Export(pass)
	}
	if j.Kind == Survey && len(r.Faults) == 0 {
		surveyInto(r, pass, config)
	}
	if j.Kind == Visit {
		j.Visit(pass, config)
	}
	r.Fits = config.Fits(pass.Pkg)
	return r
}

func (j Job) lint(r *Record, pass *analysis.Pass, linter *lint.Linter) {
	var result *lint.Result
	switch j.Kind {
	case Locate:
		j.preview(pass, linter)
		result, r.Acquires = linter.Locate(pass)
	case Account:
		result, r.Accounts = linter.Account(pass, j.Lines)
	default:
		result = linter.Run(pass)
	}
	if j.Kind == Fix {
		wanted := func(f *report.Finding) bool { return len(j.Only) == 0 || slices.Contains(j.Only, f.Start) }
		if err := linter.AddFixes(pass, result, lint.Fixes{Unsafe: true, Only: wanted}); err != nil {
			r.Warnings = append(r.Warnings, fmt.Sprintf("no fixes for package %s: %v", pass.Pkg.Path(), err))
		}
	}
	r.Stats, r.Faults = result.Stats, result.Faults
	for _, f := range result.Findings {
		r.Findings = append(r.Findings, f.Finding)
	}
}

func (j Job) preview(pass *analysis.Pass, linter *lint.Linter) {
	if j.Preview == nil {
		return
	}
	if findings, ok := linter.Preview(pass, j.Lines); ok {
		j.Preview(findings)
	}
}

func surveyInto(r *Record, pass *analysis.Pass, config *rules.Config) {
	src, err := source.Read(pass.Fset, pass.Files, pass.ReadFile)
	var known *check.Known
	if err == nil {
		known, err = check.Learn(pass, src, config)
	}
	if err != nil {
		r.Faults = []string{err.Error()}
		return
	}
	r.Survey = survey.Run(pass, src, known.Rules, known.Declarations)
}

// assumeSameRules keeps the hash of the rules out of the facts. It is there for
// drivers under which packages may have different rules, and would make every
// importer's work depend on every rule.
func assumeSameRules(pass *analysis.Pass, config *rules.Config) {
	hash, export, read := config.Hash(), pass.ExportPackageFact, pass.ImportPackageFact
	pass.ExportPackageFact = func(fact analysis.Fact) {
		if p, ok := fact.(*summary.Package); ok {
			p.Rules = ""
		}
		export(fact)
	}
	pass.ImportPackageFact = func(pkg *types.Package, fact analysis.Fact) bool {
		found := read(pkg, fact)
		if p, ok := fact.(*summary.Package); ok {
			p.Rules = hash
		}
		return found
	}
}
