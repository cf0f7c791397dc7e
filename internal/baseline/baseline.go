// Package baseline records the findings that a project has accepted for now.
//
// An entry has no line number, so it survives edits around the finding.
package baseline

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/pairlint/pairlint/internal/report"
)

// Name is the file that every driver looks for.
const Name = ".pairlint-baseline.json"

// A Baseline is a set of accepted findings. A nil *Baseline accepts none.
type Baseline struct {
	Path   string // absolute; entries name their files from its directory
	counts map[key]int
}

type key struct {
	File    string `json:"file"`
	Func    string `json:"function"`
	Check   string `json:"check"`
	Subject string `json:"subject"`
}

func (k key) compare(other key) int {
	return cmp.Or(cmp.Compare(k.File, other.File), cmp.Compare(k.Func, other.Func),
		cmp.Compare(k.Check, other.Check), cmp.Compare(k.Subject, other.Subject))
}

// New returns an empty baseline that will be written to path.
func New(path string) *Baseline { return &Baseline{Path: path, counts: map[key]int{}} }

func (b *Baseline) name(file string) string {
	return filepath.ToSlash(report.Relative(filepath.Dir(b.Path), file))
}

func (b *Baseline) key(f *report.Finding) key {
	return key{b.name(f.Start.File), f.Func, f.Check, f.Subject}
}

func (b *Baseline) count(findings []report.Finding) map[key]int {
	counts := map[key]int{}
	for i := range findings {
		counts[b.key(&findings[i])]++
	}
	return counts
}

// Accepts returns a test for whether b accepts one of findings, which must hold
// all the findings of their files. Where an entry has more findings than it
// recorded, none is accepted, since nothing tells the old ones from the new.
func (b *Baseline) Accepts(findings []report.Finding) func(report.Finding) bool {
	if b == nil {
		return func(report.Finding) bool { return false }
	}
	counts := b.count(findings)
	return func(f report.Finding) bool {
		k := b.key(&f)
		return counts[k] <= b.counts[k]
	}
}

// Stale returns the number of accepted findings that are gone, given the files
// that were analysed and all that was found in them.
func (b *Baseline) Stale(files []string, findings []report.Finding) int {
	if b == nil {
		return 0
	}
	stale, counts, covers := 0, b.count(findings), b.covering(files)
	for k, n := range b.counts {
		if covers(k) {
			stale += max(n-counts[k], 0)
		}
	}
	return stale
}

// Update replaces the entries of the analysed files with findings, and drops
// those of deleted files. The rest stay, so that runs on other packages, build
// tags or systems add up.
func (b *Baseline) Update(files []string, findings []report.Finding) {
	covers := b.covering(files)
	for k := range b.counts {
		if covers(k) {
			delete(b.counts, k)
		}
	}
	maps.Copy(b.counts, b.count(findings))
}

// covering returns a test for whether an entry's file is one of files, or is gone.
func (b *Baseline) covering(files []string) func(key) bool {
	analysed := map[string]bool{}
	for _, file := range files {
		analysed[b.name(file)] = true
	}
	return func(k key) bool {
		if analysed[k.File] {
			return true
		}
		_, err := os.Stat(filepath.Join(filepath.Dir(b.Path), filepath.FromSlash(k.File)))
		return errors.Is(err, fs.ErrNotExist)
	}
}
