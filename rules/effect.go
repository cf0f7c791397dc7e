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
func (p *Pair) EffectOf(release string) Effect { return p.releases[release].effect }

// releaseTraits are what makes a release less fit to be advised.
type releaseTraits struct {
	effect      Effect
	conditional bool // it releases only with some result, as realloc does
}

// rankReleases notes the traits of each release of p, and puts the fittest first.
func (s *Set) rankReleases(p *Pair, members []member) {
	p.releases = map[string]releaseTraits{}
	for _, m := range members {
		if m.op.role == Release {
			name := m.bound.String()
			effect := max(p.EffectOf(name), cmp.Or(m.op.effect, statedEffect(s.named(m.bound))))
			p.releases[name] = releaseTraits{effect, m.op.ok != nil && m.op.ok.constant != ""}
		}
	}
	slices.SortStableFunc(p.Releases, p.compareReleases)
}

func (p *Pair) compareReleases(a, b string) int {
	x, y := p.releases[a], p.releases[b]
	switch {
	case x.effect != y.effect || x.conditional == y.conditional:
		return cmp.Compare(x.effect, y.effect)
	case x.conditional:
		return 1
	}
	return -1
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

// EffectOf returns the effect that a call has whatever it is given: the least that
// it has as a release, which for io.Closer's Close is none, or that a func rule states.
func (s *Set) EffectOf(c Callee) Effect {
	var effects []Effect
	for _, op := range s.Lookup(c).Ops {
		if op.Role == Release {
			effects = append(effects, op.Effect)
		}
	}
	if effects == nil {
		return statedEffect(s.hits(c))
	}
	return slices.Min(effects)
}
