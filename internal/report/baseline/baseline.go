// Package baseline records the findings that a project has accepted for now, and
// tells them from new ones. -new-from-rev makes one in memory from the base revision.
//
// An entry has no line number, so it survives edits around the finding. It names
// the exits at which the handle was lost, so it does not cover one that is added.
// It follows its function to another file. And it belongs to the builds that saw
// it: only those drop it, but it accepts the finding in any.
package baseline

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/report/finding"
)

// Name is the file that every driver looks for.
const Name = ".pairlint-baseline.json"

// A Baseline is a set of accepted findings. A nil *Baseline accepts none.
// Only [Baseline.Update] changes it; all else is safe for concurrent use.
type Baseline struct {
	Path    string // absolute; entries name their files from its directory
	records map[place][]record
	bodies  map[place]string // a hash of each function's code, by which it is known elsewhere
}

// A place is a function in a file.
type place struct {
	File string `json:"file"`
	Func string `json:"function"`
}

func (p place) compare(q place) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Func, q.Func))
}

// A record is some findings of a place that are alike, as one build saw them.
type record struct {
	check, subject string
	exits          []string // sorted; a record with none accepts any
	count          int
	build          string // empty if the entry names none
}

// compareFindings orders records by all but their counts and builds.
func (r record) compareFindings(s record) int {
	return cmp.Or(cmp.Compare(r.check, s.check), cmp.Compare(r.subject, s.subject), slices.Compare(r.exits, s.exits))
}

// merged sorts records, and adds up those that are alike.
func merged(records []record) []record {
	compare := func(r, s record) int { return cmp.Or(r.compareFindings(s), cmp.Compare(r.build, s.build)) }
	var out []record
	for _, r := range slices.SortedFunc(slices.Values(records), compare) {
		if last := len(out) - 1; last >= 0 && compare(out[last], r) == 0 {
			out[last].count += min(r.count, maxCount-out[last].count)
		} else {
			out = append(out, r)
		}
	}
	return out
}

// A Build is a way to compile and analyse the code, such as one for another system.
type Build struct {
	Name string
	// Plain says that it is the host's own, with no options. It answers for the
	// entries that name no build.
	Plain bool
}

func (b Build) owns(r record) bool { return r.build == b.Name || r.build == "" && b.Plain }

// New returns an empty baseline that will be written to path.
func New(path string) *Baseline {
	return &Baseline{Path: path, records: map[place][]record{}, bodies: map[place]string{}}
}

func (b *Baseline) name(file string) string {
	return filepath.ToSlash(report.Relative(filepath.Dir(b.Path), file))
}

// A topic is what a finding and a record must share to be compared.
type topic struct {
	place
	check, subject string
}

// topicOf puts both kinds of leak together: mending the last return of a leak leaves a panic-leak.
func topicOf(p place, check, subject string) topic {
	if check == finding.PanicLeak {
		check = finding.Leak
	}
	return topic{p, check, subject}
}

// A sighting is the findings of one run.
type sighting struct {
	findings []report.Finding
	byTopic  map[topic][]int
	places   map[place]bool
}

func (b *Baseline) sight(findings []report.Finding) *sighting {
	s := &sighting{findings, map[topic][]int{}, map[place]bool{}}
	for i := range findings {
		f := &findings[i]
		p := place{b.name(f.Start.File), f.Func}
		t := topicOf(p, f.Check, f.Subject)
		s.byTopic[t], s.places[p] = append(s.byTopic[t], i), true
	}
	return s
}

// covering returns a test for whether a run on files would have seen the findings of a place.
func (b *Baseline) covering(files []string, s *sighting, t *tree) func(place) bool {
	analysed := map[string]bool{}
	for _, file := range files {
		analysed[b.name(file)] = true
	}
	for p := range s.places {
		analysed[p.File] = true // a //line comment can name any file
	}
	return func(p place) bool { return analysed[p.File] || t.lacks(p.File) }
}

// Update puts findings in place of what build saw in the analysed files, and drops
// the entries of deleted functions. The rest stay, so that runs on other packages,
// build tags or systems add up. It returns the other builds that have entries in those files.
func (b *Baseline) Update(build Build, files []string, findings []report.Finding) (others []string) {
	s, t := b.sight(findings), newTree(b)
	covers := b.covering(files, s, t)
	for _, p := range slices.SortedFunc(maps.Keys(b.records), place.compare) {
		if covers(p) && !s.places[p] {
			b.move(p, t.home(p, s))
		}
	}
	kept := map[string]bool{}
	for p, records := range b.records {
		if !covers(p) {
			continue
		}
		b.records[p] = slices.DeleteFunc(records, func(r record) bool { return build.owns(r) || s.supersedes(p, r) })
		for _, r := range b.records[p] {
			kept[r.build] = true
		}
	}
	for topic, indexes := range s.byTopic {
		for _, i := range indexes {
			b.records[topic.place] = append(b.records[topic.place], recordOf(&findings[i], build))
		}
	}
	for p, records := range b.records {
		if b.records[p] = merged(records); len(records) == 0 {
			b.move(p, nowhere)
		} else if covers(p) {
			b.bodies[p] = t.body(p)
		}
	}
	delete(kept, "")
	return slices.Sorted(maps.Keys(kept))
}

// supersedes reports whether r names no build, and all its findings are about to get records that do.
func (s *sighting) supersedes(p place, r record) bool {
	return r.build == "" && len(s.byTopic[topicOf(p, r.check, r.subject)]) >= r.count
}

func (b *Baseline) move(from, to place) {
	if from == to {
		return
	}
	if to != nowhere {
		b.records[to], b.bodies[to] = append(b.records[to], b.records[from]...), b.bodies[from]
	}
	delete(b.records, from)
	delete(b.bodies, from)
}

func recordOf(f *report.Finding, build Build) record {
	r := record{check: f.Check, subject: f.Subject, count: 1, build: build.Name}
	for _, exit := range f.Exits {
		r.exits = append(r.exits, exit.Name)
	}
	slices.Sort(r.exits)
	return r
}
