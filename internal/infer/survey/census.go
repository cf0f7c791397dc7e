package survey

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/rules"
)

// A Row is one pair in force.
type Row struct {
	Pair    string
	Kind    rules.Kind
	Origins []string // "pack name", "file:line" or "directive"
	Own     bool     // some origin is not a pack
	Sites   int      // calls that acquire, retain, release or borrow
}

// Census returns the pairs in force: the project's own first, then by how often they are called.
func (s *Survey) Census(config *rules.Config) []*Row {
	var rows []*Row
	add := func(pair string, kind rules.Kind, origin string, own bool) {
		i := slices.IndexFunc(rows, func(r *Row) bool { return r.Pair == pair })
		if i < 0 {
			i, rows = len(rows), append(rows, &Row{Pair: pair, Kind: kind, Sites: s.sites(pair)})
		}
		if r := rows[i]; !slices.Contains(r.Origins, origin) {
			r.Origins, r.Own = append(r.Origins, origin), r.Own || own
		}
	}
	for _, rule := range config.Pairs() {
		if rule.Builtin {
			rule.Origin = "pack " + rule.Origin
		}
		add(rule.Name, rule.Kind, rule.Origin, !rule.Builtin)
	}
	for pair, kind := range s.Declared {
		add(pair, kind, "directive", true)
	}
	slices.SortFunc(rows, func(a, b *Row) int {
		if a.Own != b.Own {
			if a.Own {
				return -1
			}
			return 1
		}
		return cmp.Or(b.Sites-a.Sites, cmp.Compare(a.Pair, b.Pair))
	})
	return rows
}

func (s *Survey) sites(rule string) int {
	sites := 0
	for _, called := range s.Called {
		if slices.ContainsFunc(called.Pairs, func(pair string) bool { return standsFor(rule, pair) }) {
			sites += called.Sites
		}
	}
	return sites
}

// standsFor reports whether name is pattern with its wildcards filled in.
func standsFor(pattern, name string) bool {
	ok, _ := path.Match(strings.ReplaceAll(pattern, "{x}", "*"), name)
	return ok || pattern == name
}
