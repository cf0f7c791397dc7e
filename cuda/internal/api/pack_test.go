package api_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/pairlint/pairlint/cuda/internal/api"
)

// notAdopted has the pairs that package cuda keeps to itself, with what does so.
var notAdopted = map[string]string{
	"cuda.current": "Context.Do",
	"cuda.capture": "Context.Capture",
	"cuda.program": "Compiler.Compile",
}

// collect adds each function of a decoded release to selectors, with where its handle is.
func collect(selectors map[string]string, release any, value string) {
	switch release := release.(type) {
	case string:
		selectors[release] = value
	case []any:
		for _, element := range release {
			collect(selectors, element, value)
		}
	case map[string]any:
		own, _ := release["value"].(string)
		collect(selectors, release["func"], cmp.Or(own, value))
	}
}

// selector says where a family's releasers take the handle, as a rule would.
func selector(f api.Family) string {
	for i, operand := range f.Operands {
		if strings.TrimPrefix(operand, "&") == api.Handle {
			return strings.Replace(operand, api.Handle, fmt.Sprint("arg", i), 1)
		}
	}
	return "arg0" // the default, which a function with no parameters ignores
}

func TestFamiliesMatchThePack(t *testing.T) {
	var pack struct {
		Pair []struct {
			Name    string
			Release any
		}
	}
	_, err := toml.DecodeFile("../../../rules/packs/cuda.toml", &pack)
	must(t, err)
	unmatched := maps.Clone(api.Families)
	for _, pair := range pack.Pair {
		family, adopted := api.Families[pair.Name]
		delete(unmatched, pair.Name)
		if _, kept := notAdopted[pair.Name]; kept == adopted {
			t.Errorf("%s must be either a family or in notAdopted", pair.Name)
		}
		if !adopted {
			continue
		}
		selectors := map[string]string{}
		collect(selectors, pair.Release, "arg0")
		for prefix, sym := range map[string]*api.Symbol{`^C\.cu[A-Z]`: family.Driver, `^C\.cuda`: family.Runtime} {
			if sym == nil {
				if slices.ContainsFunc(slices.Collect(maps.Keys(selectors)), regexp.MustCompile(prefix).MatchString) {
					t.Errorf("%s lacks a releaser that matches %s", pair.Name, prefix)
				}
				continue
			}
			want := strings.Replace(selector(family), "&", "*", 1)
			if pair.Name == "cuda.graphicsmap" {
				want = "arg1" // The pack follows the array, and a Handle its one element.
			}
			if got := selectors["C."+strings.TrimSuffix(sym.Name, "_v2")]; got != want || len(sym.Params()) != len(family.Operands) {
				t.Errorf("%s: %s takes %v, and in the pack its handle is %q", pair.Name, sym.Name, family.Operands, got)
			}
		}
	}
	if len(unmatched) > 0 {
		t.Errorf("not in the pack: %v", slices.Sorted(maps.Keys(unmatched)))
	}
}

func TestFamiliesAreDocumented(t *testing.T) {
	source, err := os.ReadFile("../../family.go")
	must(t, err)
	for name, f := range api.Families {
		comment := strings.TrimSuffix(cmp.Or(f.Driver, f.Runtime).Name, "_v2")
		if supplied := f.Supplied(); len(supplied) > 0 {
			comment += ", with " + strings.Join(supplied, ", ")
		}
		if !regexp.MustCompile(`Family = "` + name + `" +// ` + comment + `\b`).Match(source) {
			t.Errorf("family.go has no constant %q with the comment %q", name, comment)
		}
	}
}
