package rules

import (
	"fmt"
	"slices"
)

// A Rule describes one [[pair]] table, for display.
type Rule struct {
	// Name may hold {x}. A user's rule that extends a built-in pair has the name of that pair.
	Name  string
	About string
	Kind  Kind
	Owed  Owed
	// ByCall says that calling the handle releases it.
	ByCall bool
	// Builtin says that Origin is the name of a pack. Otherwise it is file:line.
	Builtin bool
	Origin  string
	// The functions of each role, as the rule spells them.
	Acquire, Retain, Release, Borrow []string
}

// Pairs returns the pair rules that are not disabled everywhere: the user's,
// then those of the packs. It does not know those of directives.
func (c *Config) Pairs() []Rule {
	var list []Rule
	for _, b := range append([]*book{c.book}, allPacks()...) {
		for _, p := range b.pairs {
			if !c.listsPair(c.disable, p.Name) {
				list = append(list, describe(b, p))
			}
		}
	}
	return list
}

func describe(b *book, p *pairRule) Rule {
	traits := p
	if p.extends {
		traits = builtinPair(p.Name)
	}
	r := Rule{Name: p.Name, About: p.about, Kind: traits.Kind, Owed: traits.Owed, ByCall: traits.ByCall, Builtin: p.Builtin, Origin: b.name}
	if !p.Builtin {
		r.Origin = fmt.Sprintf("%s:%d", b.name, p.line)
	}
	byRole := []*[]string{Acquire: &r.Acquire, Retain: &r.Retain, Release: &r.Release, Borrow: &r.Borrow}
	for _, e := range p.entries {
		if names, text := byRole[e.op.role], e.name.String(); !slices.Contains(*names, text) {
			*names = append(*names, text)
		}
	}
	return r
}
