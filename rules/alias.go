package rules

import (
	"maps"
	"slices"
	"strings"
)

// withAliases returns entries, and a copy of each for the other import path that
// the "aliases" table n gives its package. The copies are optional, since
// another version of a library need not have every function.
func withAliases(n node, entries []*entry) []*entry {
	table, isTable := n.value.(map[string]any)
	if n.present() && !isTable {
		n.failf(`aliases must be a table, such as { "example.com/new" = "example.com/old" }`)
	}
	all := slices.Clone(entries)
	for _, path := range slices.Sorted(maps.Keys(table)) {
		other, _ := table[path].(string)
		if _, err := parseName(other + ".F"); err != nil {
			n.failf("the alias of %.200q must be an import path", path)
			continue
		}
		before := len(all)
		for _, e := range entries {
			if moved, ok := e.moved(path, other); ok {
				all = append(all, moved)
			}
		}
		if len(all) == before {
			n.failf("no function of this table is under %.200q", path)
		}
	}
	return all
}

// moved returns e as it reads under another import path, if it is under from.
func (e entry) moved(from, to string) (*entry, bool) {
	var ok bool
	e.name, ok = e.name.moved(from, to)
	e.except, e.optional = slices.Clone(e.except), true
	for i, except := range e.except {
		e.except[i], _ = except.moved(from, to)
	}
	return &e, ok
}

func (n name) moved(from, to string) (name, bool) {
	if n.pkg != from && !strings.HasPrefix(n.pkg, from+"/") {
		return n, false
	}
	n.pkg = to + n.pkg[len(from):]
	return n, true
}
