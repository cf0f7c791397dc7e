package rules

import (
	"cmp"
	"slices"
)

// An Effect is what a release does besides giving the handle back. The zero
// Effect is none. The higher one is, the less fit its release is to be advised.
type Effect uint8

// The values of the "effect" key.
const (
	Commits  Effect = iota + 1 // it makes the work final: a commit, or the Close that completes an archive
	Destroys                   // it deletes data that outlives the process
	Detaches                   // it gives the handle up unreleased
)

var effectWords = []string{"none", "commits", "destroys", "detaches"}

// String returns the effect as a rule file spells it.
func (e Effect) String() string { return effectWords[e] }

func parseEffect(s string) (Effect, error) {
	e, err := parseWord[Effect]("effect", s, effectWords[Commits:])
	return Commits + e, err
}

// EffectOf returns the effect of a release that is named as in p.Releases.
func (p *Pair) EffectOf(release string) Effect { return p.effects[release] }

// rankReleases notes the effect of each release of p, and puts the mildest first.
func (s *Set) rankReleases(p *Pair, members []member) {
	p.effects = map[string]Effect{}
	for _, m := range members {
		if m.op.role == Release {
			name := m.bound.String()
			p.effects[name] = max(p.effects[name], cmp.Or(m.op.effect, statedEffect(s.named(m.bound))))
		}
	}
	slices.SortStableFunc(p.Releases, func(a, b string) int { return cmp.Compare(p.effects[a], p.effects[b]) })
}

// statedEffect returns the effect that a func rule among hits gives its function in every pair.
func statedEffect(hits []hit) Effect {
	for _, h := range hits {
		if h.fn != nil && h.fn.effect != 0 {
			return h.fn.effect
		}
	}
	return 0
}
