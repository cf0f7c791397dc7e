package govet

import (
	"slices"
	"time"

	"github.com/pairlint/pairlint/internal/gocmd"
)

// patience is how long a run goes before its progress is worth telling.
const patience = time.Second

// A progress tells how many packages have answered, dependencies included.
type progress struct {
	report   func(done, total int) // may be nil
	start    time.Time
	packages []gocmd.Package
}

func newProgress(report func(done, total int), pkgs []gocmd.Package) *progress {
	units := slices.DeleteFunc(slices.Clone(pkgs), func(p gocmd.Package) bool { return !hasUnit(&p) })
	return &progress{report, time.Now(), units}
}

func (p *progress) update(heard map[string]bool) {
	if p.report == nil || time.Since(p.start) < patience || len(p.packages) == 0 {
		return
	}
	done := 0
	for _, pkg := range p.packages {
		if heard[pkg.ImportPath] {
			done++
		}
	}
	p.report(done, len(p.packages))
}
