package model

import (
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// EffectOfKey returns the effect of the release of pair that a summary lists under key.
func EffectOfKey(pair *rules.Pair, key string) rules.Effect {
	for _, name := range pair.Releases {
		if name == key || strings.HasPrefix(key, ".") && strings.HasSuffix(name, ")"+key) {
			return pair.EffectOf(name)
		}
	}
	return 0
}

// HasEffects reports whether it matters to pair if a path fails or succeeds.
func HasEffects(pair *rules.Pair) bool {
	return slices.ContainsFunc(pair.Releases, func(name string) bool {
		return pair.EffectOf(name) == rules.Commits || pair.EffectOf(name) == rules.Destroys
	})
}

// IsRealRelease reports whether key is a release by some rule, and not only shaped like one.
func (m *Model) IsRealRelease(key string) bool {
	return key != "" && (key[0] != '.' || m.Rules.IsReleaseMethod(key[1:]))
}

// PairsOf returns the pairs of which key is a release.
func (m *Model) PairsOf(c *Callee, key string) []*rules.Pair {
	var pairs []*rules.Pair
	if c != nil {
		for i := range c.Ops {
			if op := &c.Ops[i]; op.Role == rules.Release && m.ReleaseKey(c, op) == key {
				pairs = append(pairs, op.Pair)
			}
		}
	}
	if len(pairs) == 0 && key[0] != '.' && key[0] != '=' {
		return m.Rules.PairsReleasedBy(key)
	}
	return pairs
}

// ReleaseKey returns the name under which a summary lists a release.
func (m *Model) ReleaseKey(c *Callee, op *rules.Op) string {
	switch {
	case op.Value.Root == rules.Recv && len(op.Value.Fields) == 0 && op.OK == nil:
		return "." + c.Method
	case m.Rules.ReleasedBy(op.Pair, c.Full):
		return c.Full
	}
	return summary.PairKey(op.Pair)
}

// IsLockKey reports whether key is the [pairKey] of a lock.
func (m *Model) IsLockKey(key string) bool {
	name, ok := strings.CutPrefix(key, "=")
	return ok && m.Rules.Pair(name) != nil && m.Rules.Pair(name).Kind == rules.Lock
}

// IsReleaseOf reports whether key names a release of pair.
func (m *Model) IsReleaseOf(pair *rules.Pair, key string) bool {
	switch {
	case key == "":
		return false
	case key == summary.Call:
		return pair.ByCall
	case key == summary.Take:
		return pair.Kind != rules.Lock && (!pair.InPlace || pair.Shared) || pair.Kind == rules.Refcount
	case key[0] == '.':
		return m.Rules.ReleasedByMethod(pair, key[1:])
	case key[0] == '=':
		return pair.Name == key[1:]
	}
	return m.Rules.ReleasedBy(pair, key)
}
