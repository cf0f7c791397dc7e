package model

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// ConcernsAnother reports whether a deferred call only releases a lock with another name.
func (m *Model) ConcernsAnother(lock string, d *ssa.Defer) bool {
	c := m.StaticCallee(&d.Call)
	if c == nil || len(c.Ops) != 1 {
		return false
	}
	op := &c.Ops[0]
	if op.Role != rules.Release || op.Pair.Kind != rules.Lock {
		return false
	}
	name := keyedName(&d.Call, c, op)
	return name != lock && name != "" && lock != ""
}

// A LockID names the field or global that a lock is in. It tells apart the fields
// of this package's types; those of others may come from a fact, which has only their names.
type LockID struct {
	Name  string
	Field *types.Var
}

// LockAt identifies the last field of a place, or else its global.
func (m *Model) LockAt(place summary.Place) LockID {
	for i, step := range slices.Backward(place.Path) {
		if step.Kind == summary.Field {
			return m.LockIn(&place.Path[i])
		}
	}
	return LockID{Name: place.Global}
}

// LockIn identifies the lock in a field.
func (m *Model) LockIn(field *summary.Step) LockID {
	if v := field.Var(); v != nil && v.Pkg() == m.IR.SSA.Pkg {
		return LockID{field.Name, v}
	}
	return LockID{Name: field.Name}
}

// A LockUse lists where a function acquires and releases one lock or counted handle.
type LockUse struct {
	Acquires map[ssa.Instruction]bool
	Releases map[ssa.Instruction]summary.Release
	// ReleasesFirst says that on some path the function was entered holding it.
	ReleasesFirst bool
}

// ExclusiveLock returns the operation by which c waits for a lock that it must not hold already, or nil.
// What is behind an interface may be a lock of another kind.
func (c *Callee) ExclusiveLock() *rules.Op {
	for i := range c.Ops {
		if op := &c.Ops[i]; op.Role == rules.Acquire && op.Pair.Exclusive && op.OK == nil && !c.Abstract {
			return op
		}
	}
	return nil
}
