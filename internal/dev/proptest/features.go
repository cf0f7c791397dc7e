package proptest

import (
	"fmt"
	"slices"
	"strings"
)

// Features is a set of things that functions may do. Flow, defers, panics and
// helpers are the core, which is always on.
type Features uint8

// The features.
const (
	Structs Features = 1 << iota
	Slices
	Counts
	Doubles
	Locks
	Effects // not among All

	Core Features = 0
	All           = Structs | Slices | Counts | Doubles | Locks
)

var featureNames = []string{"structs", "slices", "counts", "doubles", "locks", "effects"}

// Has reports whether f includes all of other.
func (f Features) Has(other Features) bool { return f&other == other }

// String returns the list that [Features.Set] accepts.
func (f Features) String() string {
	names := []string{"core"}
	for i, name := range featureNames {
		if f.Has(1 << i) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// Set replaces f by a comma-separated list of features.
func (f *Features) Set(list string) error {
	var set Features
	for name := range strings.SplitSeq(list, ",") {
		if i := slices.Index(featureNames, name); i >= 0 {
			set |= 1 << i
		} else if name != "core" {
			return fmt.Errorf("unknown feature %q; want some of %s", name, All)
		}
	}
	*f = set
	return nil
}
