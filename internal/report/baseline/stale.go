package baseline

import (
	"github.com/pairlint/pairlint/internal/report"
)

// Gone counts what a baseline accepts and a run has not found.
type Gone struct {
	Findings int
	Exits    int // of the findings that remain
}

// Add counts other as well.
func (g *Gone) Add(other Gone) {
	g.Findings += other.Findings
	g.Exits += other.Exits
}

func (g Gone) String() string {
	findings, exits := report.Count(g.Findings, "finding"), report.Count(g.Exits, "leaking exit")
	switch {
	case g.Exits == 0:
		return findings
	case g.Findings == 0:
		return exits
	}
	return findings + " and " + exits
}

// Stale is what is gone, by the name of the build that saw it.
type Stale map[string]Gone

// Of returns what [Baseline.Update] would drop from the entries of build.
func (s Stale) Of(build Build) Gone {
	var sum Gone
	for name, gone := range s {
		if build.owns(record{build: name}) {
			sum.Add(gone)
		}
	}
	return sum
}

// Stale compares b with all that was found in the files that were analysed.
func (b *Baseline) Stale(files []string, findings []report.Finding) Stale {
	if b == nil {
		return nil
	}
	s, t := b.sight(findings), newTree(b)
	covers := b.covering(files, s, t)
	type key struct {
		topic
		build string
	}
	accepted := map[key][]record{}
	for p, records := range b.records {
		if covers(p) && !s.places[p] {
			if home := t.home(p, s); home != nowhere {
				p = home
			}
		}
		if !covers(p) {
			continue
		}
		for _, r := range records {
			k := key{topicOf(p, r.check, r.subject), r.build}
			accepted[k] = append(accepted[k], r)
		}
	}
	stale := Stale{}
	for k, records := range accepted {
		if gone := s.gone(k.topic, records); gone != (Gone{}) {
			gone.Add(stale[k.build])
			stale[k.build] = gone
		}
	}
	return stale
}

// gone compares the records of one topic and build with its findings.
func (s *sighting) gone(t topic, records []record) Gone {
	var gone Gone
	for _, r := range records {
		gone.Findings += r.count
		gone.Exits += r.count * len(r.exits)
	}
	if gone.Findings -= len(s.byTopic[t]); gone.Findings > 0 {
		return Gone{Findings: gone.Findings}
	}
	for _, i := range s.byTopic[t] {
		if len(s.findings[i].Exits) == 0 {
			return Gone{} // they are not known
		}
		gone.Exits -= len(s.findings[i].Exits)
	}
	return Gone{Exits: max(gone.Exits, 0)}
}
