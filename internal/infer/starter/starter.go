// Package starter writes a project's first rule file.
package starter

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pairlint/pairlint/internal/infer/survey"
	"github.com/pairlint/pairlint/rules"
)

//go:embed header.toml
var header string

const preface = `
# The pairs below are guesses from the code. Check each against the library's
# documentation, then remove the "# " to turn it on.
`

// A proposal is the candidates that share a release.
type proposal struct {
	kind, retain, release string
	acquires              map[string]survey.Candidate
	byName                bool
	deferred              int
	effect                rules.Effect
}

// Text returns a rule file, and the number of pairs that it proposes in comments.
func Text(s *survey.Survey) (text string, proposed int) {
	proposals := propose(s)
	inferred := s.InferredInUse()
	var b strings.Builder
	b.WriteString(header)
	if len(inferred) > 0 {
		b.WriteString(inferredPreface)
	}
	for _, pair := range inferred {
		writeInferred(&b, s.Inferred[pair])
	}
	if len(proposals) > 0 {
		b.WriteString(preface)
	}
	taken := map[string]int{}
	for _, p := range proposals {
		name := pairName(p.release)
		if taken[name]++; taken[name] > 1 {
			name += "-" + strconv.Itoa(taken[name])
		}
		p.write(&b, name)
	}
	return b.String(), len(inferred) + len(proposals)
}

func propose(s *survey.Survey) []*proposal {
	counts := map[survey.Candidate]int{}
	candidates := s.Vetted()
	for _, c := range candidates {
		counts[c]++
	}
	byRelease := map[string]*proposal{}
	// Names come first, since they tell the kind and the handle better.
	for _, deferred := range []bool{false, true} {
		for _, c := range candidates {
			// "Usually" is at least twice, and after at least half of the calls.
			if c.Deferred != deferred || deferred && (counts[c] < 2 || 2*counts[c] < s.Called[c.Acquire].Sites) {
				continue
			}
			if byRelease[c.Release] == nil {
				byRelease[c.Release] = &proposal{kind: c.Kind, retain: c.Retain, release: c.Release, byName: !deferred, acquires: map[string]survey.Candidate{}}
			}
			byRelease[c.Release].add(c)
		}
	}
	return slices.SortedFunc(maps.Values(byRelease), func(a, b *proposal) int {
		return cmp.Or(b.deferred-a.deferred, cmp.Compare(a.release, b.release))
	})
}

func (p *proposal) add(c survey.Candidate) {
	if (c.Kind == "lock") != (p.kind == "lock") {
		return
	}
	p.effect = max(p.effect, c.Effect)
	if c.Deferred {
		p.deferred++
	}
	if _, ok := p.acquires[c.Acquire]; !ok && c.Acquire != "" {
		p.acquires[c.Acquire] = c
	}
}

func (p *proposal) write(b *strings.Builder, name string) {
	var evidence []string
	if p.byName {
		evidence = append(evidence, "the names match")
	}
	if p.deferred > 0 {
		evidence = append(evidence, fmt.Sprintf("the release is deferred after %d acquires", p.deferred))
	}
	fmt.Fprintf(b, "\n# [[pair]]  # %s\n# name = %q\n", strings.Join(evidence, ", and "), name)
	if p.kind != "" {
		fmt.Fprintf(b, "# kind = %q\n", p.kind)
	}
	var acquires []string
	for _, acquire := range slices.Sorted(maps.Keys(p.acquires)) {
		acquires = append(acquires, table(acquire, "value", p.acquires[acquire].Value, "ok", p.acquires[acquire].OK))
	}
	writeList(b, "acquire", acquires)
	if p.retain != "" {
		fmt.Fprintf(b, "# retain = %q\n", p.retain)
	}
	switch p.effect {
	case 0:
		fmt.Fprintf(b, "# release = %q\n", p.release)
	case rules.Destroys:
		fmt.Fprintf(b, "# release = { func = %q, effect = %q }  # remove the effect if it deletes no data\n",
			p.release, p.effect)
	default:
		fmt.Fprintf(b, "# release = { func = %q, effect = %q }\n", p.release, p.effect)
	}
}

var majorVersion = regexp.MustCompile(`/v\d+\.`)

// pairName names a pair after the receiver of its release, or else the release
// itself. The hyphens keep it from being the name of a built-in pair.
func pairName(release string) string {
	if strings.HasPrefix(release, "(") {
		release = release[:strings.IndexAny(release, "[)")]
	}
	release = majorVersion.ReplaceAllString(release, ".")
	name := strings.TrimLeft(release[strings.LastIndex(release, "/")+1:], "(*")
	return strings.ToLower(strings.NewReplacer(".", "-", "_", "-").Replace(name))
}
