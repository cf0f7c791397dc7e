package govet

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/pairlint/pairlint/internal/driver/vettool"
	"github.com/pairlint/pairlint/internal/gocmd"
	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/rules"
)

// targets keeps track of which packages were asked for and which have answered.
type targets struct {
	paths      []string // of those that load
	broken     []string // of those that do not
	loadErrors []string

	files   []string         // of those that load
	foreign []vettool.UnitID // their units outside the user's modules

	// records has a key for each unit that must answer.
	records map[vettool.UnitID]*vettool.Record
	// idle says that a target's cached unit took itself for a dependency, as one
	// does whose tests have since been deleted.
	idle bool
	// spellings are those of the rule files that any unit's faults may cite.
	spellings []string

	fits []rules.Fit // of all the records

	heard  map[string]bool // the packages of all the records, dependencies too
	failed bool            // go vet did
}

func newTargets(pkgs []gocmd.Package) *targets {
	t := &targets{records: map[vettool.UnitID]*vettool.Record{}, heard: map[string]bool{}}
	for _, p := range pkgs {
		switch {
		case p.DepOnly || !hasUnit(&p):
		case p.Error != nil || len(p.DepsErrors) > 0:
			t.addBroken(&p)
		default:
			t.add(&p)
		}
	}
	return t
}

func hasUnit(p *gocmd.Package) bool { return p.ImportPath != "unsafe" }

func (t *targets) add(p *gocmd.Package) {
	t.paths = append(t.paths, p.ImportPath)
	own := slices.Concat(p.GoFiles, p.CgoFiles, p.TestGoFiles)
	if len(own) > 0 {
		t.expect(p, p.ImportPath, len(p.TestGoFiles) > 0)
	}
	if len(p.XTestGoFiles) > 0 {
		t.expect(p, p.ImportPath+"_test", true)
	}
	for _, name := range append(own, p.XTestGoFiles...) {
		t.files = append(t.files, filepath.Join(p.Dir, name))
	}
}

func (t *targets) expect(p *gocmd.Package, path string, tested bool) {
	id := vettool.UnitID{Package: path, Folder: filepath.Base(p.Dir), Tested: tested}
	t.records[id] = nil
	if p.Module == nil || settings.Foreign(p.Dir, p.ImportPath, p.Module.Version) {
		t.foreign = append(t.foreign, id)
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
	t.heard[r.Unit.Package] = true
	t.fits = append(t.fits, r.Fits...)
	if r.Spelling != "" {
		t.spellings = append(t.spellings, r.Spelling)
	}
	if _, wanted := t.records[r.Unit]; wanted && r.Done {
		t.records[r.Unit] = r
	} else if wanted {
		t.idle = true
	}
}

// worthRetry reports whether the cache spoilt a run, which ok says succeeded.
func (t *targets) worthRetry(ok bool, spelling string) bool {
	// The go command caches a unit's facts and its output one after the other,
	// and takes a missing output for an empty one.
	lost := len(t.unanswered()) > 0 && (ok || t.idle)
	return lost || slices.ContainsFunc(t.spellings, func(s string) bool { return s != spelling })
}

// answers returns the records that have come, in a fixed order.
func (t *targets) answers() []*vettool.Record {
	records := slices.DeleteFunc(slices.Collect(maps.Values(t.records)), func(r *vettool.Record) bool { return r == nil })
	slices.SortFunc(records, func(a, b *vettool.Record) int {
		return cmp.Or(cmp.Compare(a.Unit.Package, b.Unit.Package), cmp.Compare(a.Unit.Folder, b.Unit.Folder))
	})
	return records
}

func (t *targets) unanswered() []vettool.UnitID {
	var units []vettool.UnitID
	for unit, record := range t.records {
		if record == nil {
			units = append(units, unit)
		}
	}
	return units
}

// missing returns the packages of the unanswered units, in order.
func (t *targets) missing() []string {
	var paths []string
	for _, unit := range t.unanswered() {
		paths = append(paths, unit.Package)
	}
	slices.Sort(paths)
	return paths
}
