package survey

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/rules"
)

// A Row is one pair in force.
type Row struct {
	Pair     string
	Kind     rules.Kind
	Origins  []string // "pack name", "file:line", "directive" or "inferred"
	Evidence string   // why an inferred pair is one
	Own      bool     // some origin is not a pack
	Sites    int      // calls that acquire, retain, release or borrow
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
	for _, pair := range s.InferredInUse() {
		declarations := s.Inferred[pair]
		kind := slices.IndexFunc([]rules.Kind{rules.Resource, rules.Refcount, rules.Lock}, func(k rules.Kind) bool { return k.String() == declarations[0].Kind })
		add(pair, rules.Kind(max(kind, 0)), "inferred", true)
		rows[slices.IndexFunc(rows, func(r *Row) bool { return r.Pair == pair })].Evidence = EvidenceOf(declarations)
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

// InferredInUse returns the names of the inferred pairs that are in the surveyed packages or are called by them.
func (s *Survey) InferredInUse() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.Inferred)), func(pair string) bool {
		return !slices.ContainsFunc(s.Inferred[pair], func(d rules.Declaration) bool {
			_, isOwn := s.Bodies[d.Func]
			return d.Evidence != "" && (isOwn || s.Called[d.Func].Sites > 0)
		})
	})
}

// EvidenceOf returns the first reason that the declarations of an inferred pair give.
func EvidenceOf(declarations []rules.Declaration) string {
	for _, d := range declarations {
		if d.Evidence != "" {
			return d.Evidence
		}
	}
	return ""
}
