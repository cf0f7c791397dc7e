package survey

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/pairlint/pairlint/rules"
)

// A Name is a function as the rule file spells it, with the first line that does.
type Name struct {
	Text string
	Line int
}

// Unmatched returns the C names of the rule file that no call matches, apart
// from optional ones. A missing Go function is an error of the analysis, but
// nothing lists the C functions that exist.
func (s *Survey) Unmatched(config *rules.Config) ([]Name, error) {
	if config.Path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(config.Path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Pair []struct {
			Optional                         bool
			Acquire, Retain, Release, Borrow functions
		}
		Func []struct {
			Optional bool
			Name     functions
		}
	}
	if err := toml.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	var required []string
	for _, p := range file.Pair {
		required = append(required, slices.Concat(p.Acquire, p.Retain, p.Release, p.Borrow).required(p.Optional)...)
	}
	for _, f := range file.Func {
		required = append(required, f.Name.required(f.Optional)...)
	}
	slices.Sort(required)

	var names []Name
	called := slices.Collect(maps.Keys(s.Called))
	for _, name := range slices.Compact(required) {
		matches := func(fn string) bool {
			return standsFor(name, fn) || standsFor(name+"_v[0-9]*", fn) || standsFor(name+"_pt[sd][sz]", fn)
		}
		if strings.HasPrefix(name, "C.") && !slices.ContainsFunc(called, matches) {
			before, _, _ := strings.Cut(strings.ReplaceAll(string(data), "'", `"`), `"`+name+`"`)
			names = append(names, Name{name, 1 + strings.Count(before, "\n")})
		}
	}
	slices.SortStableFunc(names, func(a, b Name) int { return a.Line - b.Line })
	return names, nil
}

// functions is the value of a key that names some: a name, a table, or a list of either.
type functions []namedFunc

type namedFunc struct {
	name     string
	optional *bool // nil if the rule decides
}

// UnmarshalTOML implements [toml.Unmarshaler], for a file that has been validated.
func (f *functions) UnmarshalTOML(value any) error {
	switch value := value.(type) {
	case string:
		*f = append(*f, namedFunc{name: value})
	case []any:
		for _, element := range value {
			_ = f.UnmarshalTOML(element)
		}
	case []map[string]any:
		for _, element := range value {
			_ = f.UnmarshalTOML(element)
		}
	case map[string]any:
		start := len(*f)
		_ = f.UnmarshalTOML(value["func"])
		for i := start; i < len(*f); i++ {
			if optional, ok := value["optional"].(bool); ok {
				(*f)[i].optional = &optional
			}
		}
	}
	return nil
}

func (f functions) required(ruleOptional bool) []string {
	var names []string
	for _, fn := range f {
		if !*cmp.Or(fn.optional, &ruleOptional) {
			names = append(names, fn.name)
		}
	}
	return names
}
