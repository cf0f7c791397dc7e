// Package api describes the C functions and constants that package cuda binds and
// package cudatest simulates. Tests compare all of it with the CUDA headers.
package api

import (
	"strings"

	"github.com/pairlint/pairlint/native"
)

// A Set lists the functions that are bound from one shared library.
type Set struct {
	Title   string              // what the library is, for messages
	Files   map[string][]string // its usual names by GOOS, newest first
	Symbols []*Symbol
}

// A Symbol is one C function. It is never changed once the package is initialized.
type Symbol struct {
	Set       *Set
	Name      string // with its version suffix: the plain name is the oldest ABI
	Older     string // a name with the same signature, for libraries that lack Name
	Signature native.Signature
	Traits    Traits
	index     int
}

// Traits say how a function is bound, and how it fails.
type Traits uint8

const (
	// Optional marks a function that a usable library may lack.
	Optional Traits = 1 << iota
	// Releases marks a function that gives something up, even when it reports an error.
	Releases
	// InContext marks a function that is called with a context current.
	InContext
)

func (s *Set) add(name string, sig native.Signature, traits Traits) *Symbol {
	sym := &Symbol{Set: s, Name: name, Signature: sig, Traits: traits, index: len(s.Symbols)}
	s.Symbols = append(s.Symbols, sym)
	return sym
}

func (s *Symbol) or(older string) *Symbol {
	s.Older = older
	return s
}

// Is reports whether s has the trait.
func (s *Symbol) Is(t Traits) bool { return s.Traits&t != 0 }

// Flags returns the flags of s's entry in a table.
func (s *Symbol) Flags() native.Flags {
	if s.Is(InContext) {
		return native.MayBlock | native.LockedThread
	}
	return native.MayBlock
}

// Params returns the types of s's parameters, as its signature spells them.
func (s *Symbol) Params() []string {
	var params []string
	_, rest, _ := strings.Cut(string(s.Signature), ":")
	for rest != "" {
		n := len(rest) - len(strings.TrimLeft(rest, "&")) + 1
		params, rest = append(params, rest[:n]), rest[n:]
	}
	return params
}
