package vettool

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/code/headers"
	"github.com/pairlint/pairlint/internal/infer/survey"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/rules"
)

const (
	jobFlag    = "pairlint.job"
	keyFlag    = "pairlint.key"
	insistFlag = "pairlint.insist"
	dirEnv     = "PAIRLINT_RUN_DIR"   // the working directory of the pairlint command
	cgoEnv     = "PAIRLINT_RUN_CGO"   // a file with its [Request.Cgo]
	buildIDEnv = "PAIRLINT_RUN_BUILD" // the hash of its executable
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
	Cgo    headers.Packages

	// Insist lists units that must do the job although they would take
	// themselves for dependencies, as those outside the user's modules do.
	// go vet's own word on that is useless, since its cache key lacks it.
	Insist []UnitID
	// Retry keeps the results apart in the cache from those of a first run,
	// and from those under another spelling of the rules.
	Retry bool
}

// Flags returns the flags for go vet. They hold all that decides what a unit
// writes, since only flags are in its cache key.
func (r *Request) Flags() []string {
	key := (&settings.Settings{Rules: r.Rules}).Key(r.Dir) + "." + r.Cgo.Digest()
	if r.Retry {
		key += r.Rules.Spelling()
	}
	var tags []string
	for _, id := range r.Insist {
		tags = append(tags, id.tag())
	}
	slices.Sort(tags)
	return []string{
		"-" + jobFlag + "=" + string(r.Job), "-" + keyFlag + "=" + key,
		"-" + insistFlag + "=" + strings.Join(slices.Compact(tags), ","), "-panics=" + r.Panics,
	}
}

// Env returns the environment for go vet. It holds the paths, so that two checkouts share the results of their
// dependencies. What may be too long for it goes in a file in scratch.
func (r *Request) Env(scratch string) ([]string, error) {
	id, err := hashExecutable()
	if err != nil {
		return nil, err
	}
	cgo := filepath.Join(scratch, "cgo.json")
	return []string{
		dirEnv + "=" + r.Dir, settings.ConfigEnv + "=" + cmp.Or(r.Rules.Path, settings.Off),
		buildIDEnv + "=" + id, cgoEnv + "=" + cgo,
	}, writeJSON(cgo, r.Cgo)
}

// A UnitID tells the units of a run apart.
type UnitID struct {
	Package string
	// Folder is the last element of the directory. It tells the external tests
	// of p from a package in a directory p_test.
	Folder string
	Tested bool // the unit has test files
}

// tag abbreviates id, so that thousands fit on a command line. Where two have
// one tag, a dependency does more than it must.
func (id UnitID) tag() string {
	sum := sha256.Sum256(fmt.Append(nil, id))
	return fmt.Sprintf("%x", sum[:3])
}

// A Record is what one unit writes to the standard output of go vet.
type Record struct {
	Unit UnitID
	// Done says that the unit did the job, and did not just pass on its facts.
	Done     bool
	Findings []report.Finding `json:",omitempty"`
	Stats    report.Stats     `json:",omitzero"`
	Survey   *survey.Survey   `json:",omitempty"`
	Warnings []string         `json:",omitempty"`
	Faults   []string         `json:",omitempty"`
	Fits     []rules.Fit      `json:",omitempty"`
	// Spelling is that of the rule file whose lines Faults may cite.
	Spelling string `json:",omitempty"`
}
