package vettool

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/lint"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/settings"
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
	Lint Job = "lint"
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

// A Record is what one unit writes to the standard output of go vet.
type Record struct {
	Package  string
	Files    []string
	Findings []report.Finding
	Stats    report.Stats
	Faults   []string
}

// driven prepares a unit that the pairlint command asked for.
func driven(u *unit, flags toolFlags) (func(*analysis.Pass) error, error) {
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
	return func(pass *analysis.Pass) error {
		result := linter.Run(pass)
		record := Record{Package: u.ImportPath, Files: result.Files, Stats: result.Stats, Faults: result.Faults}
		for _, f := range result.Findings {
			record.Findings = append(record.Findings, f.Finding)
		}
		return json.NewEncoder(os.Stdout).Encode(record)
	}, nil
}
