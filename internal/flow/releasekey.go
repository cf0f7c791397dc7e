package flow

import (
	"strings"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// releaseKey returns the name under which a summary lists a release.
func (p *Package) releaseKey(c *callee, op *rules.Op) string {
	switch {
	case op.Value.Root == rules.Recv && len(op.Value.Fields) == 0 && op.OK == nil:
		return "." + c.method
	case p.rules.ReleasedBy(op.Pair, c.full):
		return c.full
	}
	return pairKey(op.Pair)
}

// pairKey returns the key that stands for any release of pair.
func pairKey(pair *rules.Pair) string { return "=" + pair.Name }

// isLockKey reports whether key is the [pairKey] of a lock.
func (p *Package) isLockKey(key string) bool {
	name, ok := strings.CutPrefix(key, "=")
	return ok && p.rules.Pair(name) != nil && p.rules.Pair(name).Kind == rules.Lock
}

// isReleaseOf reports whether key names a release of pair.
func (p *Package) isReleaseOf(pair *rules.Pair, key string) bool {
	switch {
	case key == "":
		return false
	case key == summary.Call:
		return pair.ByCall
	case key == summary.Take:
		return pair.Kind != rules.Lock && (!pair.InPlace || pair.Shared) || pair.Kind == rules.Refcount
	case key[0] == '.':
		return p.rules.ReleasedByMethod(pair, key[1:])
	case key[0] == '=':
		return pair.Name == key[1:]
	}
	return p.rules.ReleasedBy(pair, key)
}
