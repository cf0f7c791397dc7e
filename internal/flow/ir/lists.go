package ir

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// AppendNew appends v unless the list has it. It is for short sets whose order must not vary from run to run.
func AppendNew[T comparable](list []T, v T) []T {
	if slices.Contains(list, v) {
		return list
	}
	return append(list, v)
}

// FirstOf returns the first of the values, or nil if there is none.
func FirstOf(values []ssa.Value) ssa.Value {
	if len(values) == 0 {
		return nil
	}
	return values[0]
}
