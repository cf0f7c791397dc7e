package model

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// IsHandleType reports whether a rule names a method of t as the release of a pair that is no lock.
func (m *Model) IsHandleType(t types.Type) bool { return m.PairOfType(t) != nil }

// PairOfType returns a pair, other than a lock, of which a rule names a method of t as the release, or nil.
func (m *Model) PairOfType(t types.Type) *rules.Pair {
	pair, ok := m.handleTypes[t]
	if ok {
		return pair
	}
	for selection := range m.IR.SSA.Prog.MethodSets.MethodSet(t).Methods() {
		if obj := selection.Obj().(*types.Func); m.Rules.IsReleaseMethod(obj.Name()) {
			for _, op := range m.calleeOfObject(obj, []types.Type{t}).Ops {
				if pair == nil && op.Role == rules.Release && op.Pair.Kind != rules.Lock {
					pair = op.Pair
				}
			}
		}
	}
	m.handleTypes[t] = pair
	return pair
}

// ReleasingMethods returns the keys of the methods of t that could release something.
func (m *Model) ReleasingMethods(t types.Type) []summary.Release {
	if _, isFunc := t.Underlying().(*types.Signature); isFunc {
		return []summary.Release{summary.Call}
	}
	var keys []summary.Release
	for selection := range m.IR.SSA.Prog.MethodSets.MethodSet(t).Methods() {
		name := selection.Obj().Name()
		isCallable := token.IsExported(name) || selection.Obj().Pkg() == m.IR.SSA.Pkg
		if m.Rules.IsReleaseMethod(name) || isCallable && ir.ClosesByShape(selection.Type().(*types.Signature)) {
			keys = append(keys, summary.Method(name))
		}
	}
	return keys
}

// OffersRelease reports whether a handle of pair can be released as a value of type t.
func (m *Model) OffersRelease(t types.Type, pair *rules.Pair) bool {
	return !m.HasMethodRelease(pair) || ir.IsTypeParam(t) ||
		slices.ContainsFunc(m.ReleasingMethods(t), func(key summary.Release) bool { return m.IsReleaseOf(pair, key) })
}

// HasMethodRelease reports whether the first release of pair is a method of the handle.
func (m *Model) HasMethodRelease(pair *rules.Pair) bool {
	if len(pair.Releases) == 0 {
		return false
	}
	first := pair.Releases[0]
	return first[0] == '(' && m.Rules.ReleasedByMethod(pair, first[strings.LastIndexByte(first, '.')+1:])
}

// HasRelease reports whether t has a method with the name of some pair's release, as io.Closer has.
func (m *Model) HasRelease(t types.Type) bool {
	has, ok := m.releasable[t]
	if !ok {
		for selection := range m.IR.SSA.Prog.MethodSets.MethodSet(t).Methods() {
			has = has || m.Rules.IsReleaseMethod(selection.Obj().Name())
		}
		m.releasable[t] = has
	}
	return has
}

// OnlyBorrows reports whether t is an interface that has methods and no
// release, such as io.Reader: whoever is given one is not expected to release it.
func (m *Model) OnlyBorrows(t types.Type) bool {
	if t == nil || ir.IsTypeParam(t) {
		return false
	}
	iface, ok := t.Underlying().(*types.Interface)
	if !ok || iface.NumMethods() == 0 || m.HasRelease(t) {
		return false
	}
	for selection := range iface.Methods() {
		if ir.ClosesByShape(selection.Signature()) {
			return false
		}
	}
	return true
}
