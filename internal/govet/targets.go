package govet

import (
	"path/filepath"
	"slices"

	"github.com/pairlint/pairlint/internal/gocmd"
	"github.com/pairlint/pairlint/internal/vettool"
)

// targets keeps track of which packages were asked for and which have answered.
type targets struct {
	paths      []string // of those that load
	broken     []string // of those that do not
	loadErrors []string

	// tests has a key for each unit that must answer, and one of its test files.
	tests   map[string]string
	records map[string]*vettool.Record

	pending map[string]bool // every listed package that has not answered, dependencies too
	total   int
}

func newTargets(pkgs []gocmd.Package) *targets {
	t := &targets{tests: map[string]string{}, records: map[string]*vettool.Record{}, pending: map[string]bool{}}
	for _, p := range pkgs {
		if p.ImportPath == "unsafe" { // has no unit
			continue
		}
		t.pending[p.ImportPath] = true
		switch {
		case p.DepOnly:
		case p.Error != nil || len(p.DepsErrors) > 0:
			t.addBroken(&p)
		default:
			t.add(&p)
		}
	}
	t.total = len(t.pending)
	return t
}

func (t *targets) add(p *gocmd.Package) {
	t.paths = append(t.paths, p.ImportPath)
	switch {
	case len(p.TestGoFiles) > 0:
		t.tests[p.ImportPath] = p.TestGoFiles[0]
	case len(p.GoFiles)+len(p.CgoFiles) > 0:
		t.tests[p.ImportPath] = ""
	}
	if len(p.XTestGoFiles) > 0 {
		t.tests[p.ImportPath+"_test"] = p.XTestGoFiles[0]
	}
}

func (t *targets) addBroken(p *gocmd.Package) {
	if p.Dir != "" { // else it is a pattern, which its error names
		t.broken = append(t.broken, p.ImportPath)
	}
	for _, err := range append(p.DepsErrors, p.Error) {
		if err != nil && !slices.Contains(t.loadErrors, err.Error()) {
			t.loadErrors = append(t.loadErrors, err.Error())
		}
	}
}

// take keeps r if it is the unit that go vet checks for a target. The same
// package comes again, without its tests, where another one imports it.
func (t *targets) take(r *vettool.Record) {
	delete(t.pending, r.Package)
	test, wanted := t.tests[r.Package]
	hasTests := slices.ContainsFunc(r.Files, func(file string) bool { return filepath.Base(file) == test })
	if wanted && (test == "" || hasTests || len(r.Files) == 0) {
		t.records[r.Package] = r
	}
}

func (t *targets) missing() []string {
	var paths []string
	for path := range t.tests {
		if t.records[path] == nil {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
