package model

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// EffectOfKey returns the effect of the release of pair that a summary lists under key.
func EffectOfKey(pair *rules.Pair, key summary.Release) rules.Effect {
	for _, name := range pair.Releases {
		isTheFunction := key.Kind == summary.ByFunction && name == key.Name
		isTheMethod := key.Kind == summary.ByMethod && strings.HasSuffix(name, ")."+key.Name)
		if isTheFunction || isTheMethod {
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
func (m *Model) IsRealRelease(key summary.Release) bool {
	return !key.IsZero() && (key.Kind != summary.ByMethod || m.Rules.IsReleaseMethod(key.Name))
}

// PairsOf returns the pairs of which key is a release: by the rules of c, which may be nil, or else by a function's name.
func (m *Model) PairsOf(c *Callee, key summary.Release) []*rules.Pair {
	var pairs []*rules.Pair
	if c != nil {
		for i := range c.Ops {
			if op := &c.Ops[i]; op.Role == rules.Release && m.ReleaseKey(c, op) == key {
				pairs = append(pairs, op.Pair)
			}
		}
	}
	if len(pairs) == 0 && key.Kind == summary.ByFunction {
		return m.Rules.PairsReleasedBy(key.Name)
	}
	return pairs
}

// ReleaseKey returns the name under which a summary lists a release. A method that always releases its receiver
// goes by its bare name, so that a Close through io.Closer is the same release as one on the handle's own type.
func (m *Model) ReleaseKey(c *Callee, op *rules.Op) summary.Release {
	switch {
	case op.Value.Root == rules.Recv && len(op.Value.Fields) == 0 && op.OK == nil:
		return summary.Method(c.Method)
	case m.Rules.ReleasedBy(op.Pair, c.Full):
		return summary.Release{Kind: summary.ByFunction, Name: c.Full}
	}
	return summary.PairKey(op.Pair)
}

// IsLockKey reports whether key is the [summary.PairKey] of a lock.
func (m *Model) IsLockKey(key summary.Release) bool {
	return key.Kind == summary.ByPair && m.Rules.Pair(key.Name) != nil && m.Rules.Pair(key.Name).Kind == rules.Lock
}

// IsReleaseOf reports whether key names a release of pair.
func (m *Model) IsReleaseOf(pair *rules.Pair, key summary.Release) bool {
	switch {
	case key.IsZero():
		return false
	case key == summary.Call:
		return pair.ByCall
	case key == summary.Take:
		return canChangeOwner(pair)
	case key.Kind == summary.ByMethod:
		return m.Rules.ReleasedByMethod(pair, key.Name)
	case key.Kind == summary.ByPair:
		return pair.Name == key.Name
	}
	return m.Rules.ReleasedBy(pair, key.Name)
}

// canChangeOwner reports whether whoever takes a value takes on its obligation of that pair.
func canChangeOwner(pair *rules.Pair) bool {
	switch pair.Kind {
	case rules.Lock:
		return false
	case rules.Refcount:
		return true
	}
	return !pair.InPlace || pair.Shared
}

// IsNamedLikeRelease reports whether fn has the name of some pair's release, exported or not.
func (m *Model) IsNamedLikeRelease(fn *ssa.Function) bool {
	name := fn.Name()
	return m.Rules.IsReleaseMethod(name) || m.Rules.IsReleaseMethod(strings.ToUpper(name[:1])+name[1:])
}

// OnlyTells reports whether a method gives a channel, or a plain value of a standard type such as a time or a position.
// Whatever its name, it is no release: like a context's Done or a syntax tree's End, it tells of an end and makes none.
func (m *Model) OnlyTells(sig *types.Signature) bool {
	if sig.Results().Len() != 1 {
		return false
	}
	t := sig.Results().At(0).Type()
	if _, isChannel := t.Underlying().(*types.Chan); isChannel {
		return true
	}
	named, ok := types.Unalias(t).(*types.Named)
	return ok && !ir.IsNilable(t) && m.IR.IsStandard(named.Obj().Pkg()) && m.IR.SSA.Prog.MethodSets.MethodSet(t).Lookup(nil, "Error") == nil
}
