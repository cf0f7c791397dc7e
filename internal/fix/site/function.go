package site

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/syntax"
)

// Builds says what a name means in the other builds that have the function's file.
type Builds interface {
	// Varies reports whether it can be declared in another way there.
	Varies(types.Object) bool
	// Accompanies reports whether obj is declared wherever other is. Other can be nil.
	Accompanies(obj, other types.Object) bool
}

// A Function is a top-level declaration, type-checked as the user wrote it.
type Function struct {
	*syntax.Tree
	syntax.Editor
	IsCgo    bool
	Declared *types.Scope // of the package before any fix
	Builds   Builds
	// Leaking has the opening parenthesis of each acquire that leaks.
	Leaking []token.Pos
}

// Needs lists what edits require outside their function.
type Needs struct {
	Imports []string
	Stdlib  bool     // C's stdlib.h
	Stubs   []string // the declarations that cgo will make for C functions that were not called before
}

// And returns the needs of both.
func (n Needs) And(m Needs) Needs {
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	return Needs{union(n.Imports, m.Imports), n.Stdlib || m.Stdlib, union(n.Stubs, m.Stubs)}
}
