package vettool

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/lint"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/internal/source"
	"github.com/pairlint/pairlint/internal/survey"
	"github.com/pairlint/pairlint/rules"
)

const (
	jobFlag = "pairlint.job"
	keyFlag = "pairlint.key"
	dirEnv  = "PAIRLINT_RUN_DIR" // the working directory of the pairlint command
)

// A Job is what the pairlint command wants of each unit.
type Job string

// The jobs.
const (
	Lint   Job = "lint"   // fills Findings and Stats
	Fix    Job = "fix"    // the same, and gives the findings their fixes
	Survey Job = "survey" // fills Survey
)

// A Request is a job with all that the units need for it.
type Request struct {
	Job    Job
	Dir    string
	Rules  *rules.Config
	Panics string // the option that Rules were loaded with
	// Attempt keeps the results of a repeated run apart in the cache.
	Attempt int
}

// Flags returns the flags for go vet. They hold the hash of the rules, since
// only flags are in its cache key.
func (r *Request) Flags() []string {
	key := (&settings.Settings{Rules: r.Rules}).Key(r.Dir)
	return []string{"-" + jobFlag + "=" + string(r.Job), fmt.Sprintf("-%s=%s.%d", keyFlag, key, r.Attempt), "-panics=" + r.Panics}
}

// Env returns the environment for go vet. It holds the paths, so that two
// checkouts share the results of their dependencies.
func (r *Request) Env() []string {
	return []string{dirEnv + "=" + r.Dir, settings.ConfigEnv + "=" + cmp.Or(r.Rules.Path, settings.Off)}
}

// A UnitID tells the units of a run apart.
type UnitID struct {
	Package string
	// Folder is the last element of the directory. It tells the external tests
	// of p from a package in a directory p_test.
	Folder string
	Tested bool // the unit has test files
}

// A Record is what one unit writes to the standard output of go vet.
type Record struct {
	Unit     UnitID
	Findings []report.Finding
	Stats    report.Stats
	Survey   *survey.Survey
	Faults   []string
	Warnings []string
}

// driven prepares a unit that the pairlint command asked for.
func driven(u *unit, flags toolFlags) (*analysis.Analyzer, error) {
	dir := os.Getenv(dirEnv)
	config, err := flags.LoadRules(dir)
	if err != nil {
		return nil, err
	}
	linter := &lint.Linter{Settings: settings.Settings{Rules: config}}
	if !strings.HasPrefix(flags.key, linter.Key(dir)+".") {
		return nil, errors.New("the rules changed during the run")
	}
	// The cache does not tell a target from a dependency, so each unit says
	// all that it knows, and the command picks.
	u.VetxOnly = false
	facts, fill := lint.FactTypes(), lintInto(Job(flags.job) == Fix && u.own() && !u.neverTarget())
	if Job(flags.job) == Survey {
		facts, fill = survey.FactTypes(), surveyInto
	}
	return newAnalyzer(facts, func(pass *analysis.Pass) error {
		record := &Record{Unit: UnitID{u.ImportPath, filepath.Base(u.Dir), u.tested()}}
		fill(record, pass, linter)
		return json.NewEncoder(os.Stdout).Encode(record)
	}), nil
}

func lintInto(withFixes bool) func(*Record, *analysis.Pass, *lint.Linter) {
	return func(r *Record, pass *analysis.Pass, linter *lint.Linter) {
		result := linter.Run(pass)
		if withFixes {
			if err := linter.AddFixes(pass, result, true); err != nil {
				r.Warnings = append(r.Warnings, fmt.Sprintf("no fixes for package %s: %v", pass.Pkg.Path(), err))
			}
		}
		r.Stats, r.Faults = result.Stats, result.Faults
		for _, f := range result.Findings {
			r.Findings = append(r.Findings, f.Finding)
		}
	}
}

func surveyInto(r *Record, pass *analysis.Pass, linter *lint.Linter) {
	src, err := source.Load(pass.Fset, pass.Files)
	if err == nil {
		r.Survey, err = survey.Run(pass, src, linter.Rules)
	}
	if err != nil {
		r.Faults = []string{err.Error()}
	}
}
