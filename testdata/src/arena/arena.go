// Package arena has a pair whose one release undoes every acquire.
package arena

import (
	"errors"
	"io"
)

type Arena struct {
	blocks int
	owned  []io.Closer
}

//pairlint:acquire value=a shared
func (a *Arena) Grow() { a.blocks++ }

//pairlint:release repeat uses=none
func (a *Arena) Close() error { a.blocks = 0; return nil }

//pairlint:takes
func (a *Arena) Own(c io.Closer) { a.owned = append(a.owned, c) }

var errFull = errors.New("full")

// Right: the caller made the arena, and releases it however this ends.
func fill(a *Arena, full bool, step func()) error {
	a.Grow()
	step()
	if full {
		return errFull
	}
	return nil
}

// Right.
func Filled(full bool) error {
	var a Arena
	defer a.Close()
	return fill(&a, full, func() {})
}

// Wrong: the arena is made here.
func Forgotten(full bool) error {
	var a Arena
	return fill(&a, full, func() {}) // want leak
}

type Parser struct{ scratch Arena }

// Wrong: the other path shows that the release is this function's.
func (p *Parser) Parse(full bool) error {
	p.scratch.Grow() // want leak
	if full {
		return errFull
	}
	return p.scratch.Close()
}

// Right: outer takes the arena.
func Nested(outer *Arena) {
	inner := new(Arena)
	inner.Grow()
	outer.Own(inner)
}

type Finisher struct{ finish func(*Arena) error }

// Right: a method expression has no receiver, and so holds nothing.
func NewFinisher() *Finisher { return &Finisher{(*Arena).Close} }

var parsers = map[string]*Parser{}

func find(name string) *Parser { return parsers[name+"?"] }

// Right: the parser was made elsewhere.
func Reserve(name string) { find(name).scratch.Grow() }

//pairlint:acquire mapping value=addr shared
func Map(addr uintptr) {}

//pairlint:release mapping
func Unmap(addr uintptr) {}

// The address is no input and part of nothing, so no one else is known to owe it.
func MapOnce(reserve func(*uintptr)) {
	var addr uintptr
	reserve(&addr)
	Map(addr) // undecided
}
