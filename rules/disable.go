package rules

import (
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/report/checkdoc"
)

// maxSpellChecks bounds the names of one file that are compared with every valid one.
const maxSpellChecks = 1000

// A disableParser reads the names under the "disable" keys of one file.
type disableParser struct {
	book        *book
	spellChecks int
}

// parse accepts the name of a check, a pack or a pair.
func (d *disableParser) parse(s string) (string, error) {
	own := func(p *pairRule) bool {
		_, ok := p.instance(s)
		return ok || p.Name == s
	}
	if slices.Contains(checkdoc.Checks, s) || packNamed(s) != nil || builtinPair(s) != nil || slices.ContainsFunc(d.book.pairs, own) {
		return s, nil
	}
	// The pair of a directive starts with the path of its package, and cannot be checked here.
	if strings.Contains(s, "/") {
		return s, nil
	}
	valid := checkdoc.Checks
	if d.spellChecks++; d.spellChecks <= maxSpellChecks {
		valid = d.validNames()
	}
	if strings.Contains(s, ".") && packOfPair(s) == nil && suggestion(s, valid) == "" {
		return s, nil // so too, in a module whose path has one element
	}
	return "", Unknown("check, pack or pair", s, valid)
}

func (d *disableParser) validNames() []string {
	valid := slices.Clone(checkdoc.Checks)
	for _, b := range append(allPacks(), d.book) {
		if b.authority == byPack {
			valid = append(valid, b.name)
		}
		for _, p := range b.pairs {
			valid = append(valid, p.Name)
		}
	}
	return valid
}
