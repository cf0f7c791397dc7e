package govet

import (
	"slices"
	"sync"
	"time"

	"github.com/pairlint/pairlint/internal/gocmd"
)

// patience is how long a run goes before its packages are worth counting.
const patience = time.Second

// A progress tells how many packages have answered, dependencies included.
type progress struct {
	report   func(done, total int) // may be nil
	start    time.Time
	packages func() []gocmd.Package
}

func newProgress(report func(done, total int), list func() ([]gocmd.Package, error)) *progress {
	return &progress{report, time.Now(), sync.OnceValue(func() []gocmd.Package {
		pkgs, _ := list() // without them there is no progress to show
		return slices.DeleteFunc(pkgs, func(p gocmd.Package) bool { return !hasUnit(&p) })
	})}
}

func (p *progress) update(heard map[string]bool) {
	if p.report == nil || time.Since(p.start) < patience || len(p.packages()) == 0 {
		return
	}
	done := 0
	for _, pkg := range p.packages() {
		if heard[pkg.ImportPath] {
			done++
		}
	}
	p.report(done, len(p.packages()))
}
