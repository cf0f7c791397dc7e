package baseline

import (
	"slices"

	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/report/exitname"
)

// A Verdict is what a baseline says of one finding.
type Verdict struct {
	Accepted bool
	// NewExits indexes the exits that the nearest entry lacks, if there is an entry.
	NewExits []int
}

// AcceptsPartOf reports whether some exits of f are accepted, and others are not. A fix would change them all.
func (v Verdict) AcceptsPartOf(f *report.Finding) bool {
	return len(v.NewExits) > 0 && len(v.NewExits) < len(f.Exits)
}

// Judge returns a verdict for each of findings, which must hold all the findings
// of their files. Where an entry fits more findings than it recorded, none is
// accepted, since nothing tells the old ones from the new.
func (b *Baseline) Judge(findings []report.Finding) []Verdict {
	verdicts := make([]Verdict, len(findings))
	if b == nil || len(findings) == 0 {
		return verdicts
	}
	s := b.sight(findings)
	records := map[topic]map[string][]accepter{} // by build
	gather := func(from, to place) {
		for _, r := range b.records[from] {
			t := topicOf(to, r.check, r.subject)
			if records[t] == nil {
				records[t] = map[string][]accepter{}
			}
			records[t][r.build] = append(records[t][r.build], newAccepter(r))
		}
	}
	for p := range s.places {
		gather(p, p)
	}
	t := newTree(b)
	for _, p := range b.mayHaveMoved(s) {
		gather(p, t.home(p, s))
	}
	for topic, indexes := range s.byTopic {
		// Two builds that saw one finding each did not see two.
		for _, accepters := range records[topic] {
			judge(accepters, findings, indexes, verdicts)
		}
	}
	return verdicts
}

// judge adds what the records of one build say of the findings of one topic.
func judge(accepters []accepter, findings []report.Finding, indexes []int, verdicts []Verdict) {
	m := &matching{fits: make([][]int, len(indexes)), takers: make([][]int, len(accepters))}
	for _, a := range accepters {
		m.room = append(m.room, a.count)
	}
	for n, i := range indexes {
		f, v := &findings[i], &verdicts[i]
		for j, a := range accepters {
			lacking := a.lacks(f.Exits)
			if a.fits(f, lacking) {
				m.fits[n] = append(m.fits[n], j)
			} else if len(lacking) > 0 && (v.NewExits == nil || len(lacking) < len(v.NewExits)) {
				v.NewExits = lacking
			}
		}
	}
	for n, sure := range m.solve() {
		verdicts[indexes[n]].Accepted = verdicts[indexes[n]].Accepted || sure
	}
}

// An accepter is a record that is ready to be compared.
type accepter struct {
	record
	stems map[string]int // how many of its exits have each
}

func newAccepter(r record) accepter {
	a := accepter{r, map[string]int{}}
	for _, name := range r.exits {
		for _, stem := range exitname.Stems(name) {
			a.stems[stem]++
		}
	}
	return a
}

// lacks returns the indexes of the exits that the record did not see.
func (a accepter) lacks(exits []report.Exit) (lacking []int) {
	if len(a.exits) == 0 {
		return nil
	}
	// Two exits have one key only if their names are the same too.
	used := map[string]int{}
	for i, exit := range exits {
		if used[exit.Key]++; used[exit.Key] > a.stems[exit.Key] {
			lacking = append(lacking, i)
		}
	}
	return lacking
}

func (a accepter) fits(f *report.Finding, lacking []int) bool {
	if len(a.exits) == 0 || len(f.Exits) == 0 {
		return a.check == f.Check
	}
	return len(lacking) == 0
}

// A matching gives findings to records, by augmenting paths.
type matching struct {
	fits   [][]int // the records that fit each finding
	room   []int   // how many findings each record takes
	takers [][]int // the findings that each has taken
}

// solve reports, for each finding, whether every largest matching gives it a record.
func (m *matching) solve() []bool {
	sure := slices.Repeat([]bool{true}, len(m.fits))
	contested := make([]bool, len(m.room))
	for n := range m.fits {
		// A search that fails visits the records that have too many findings.
		// No later one can get through them.
		if visited := slices.Clone(contested); !m.place(n, visited) {
			sure[n], contested = false, visited
		}
	}
	for j, takers := range m.takers {
		for _, n := range takers {
			sure[n] = !contested[j]
		}
	}
	return sure
}

func (m *matching) place(n int, visited []bool) bool {
	for _, j := range m.fits[n] {
		if len(m.takers[j]) < m.room[j] {
			m.takers[j] = append(m.takers[j], n)
			return true
		}
	}
	for _, j := range m.fits[n] {
		if visited[j] {
			continue
		}
		visited[j] = true
		for k, other := range m.takers[j] {
			if m.place(other, visited) {
				m.takers[j][k] = n
				return true
			}
		}
	}
	return false
}
