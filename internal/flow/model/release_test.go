package model_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// withRules returns a package with a model under other rules than those of the prelude. It has no summaries.
func withRules(t *testing.T, declarations, text string) (*flowtest.Package, *model.Model) {
	t.Helper()
	p := flowtest.New(t, declarations)
	config, err := rules.Parse(rules.FileName, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	set, err := config.For(p.IR.SSA.Pkg, nil)
	if err != nil {
		t.Fatal(err)
	}
	return p, model.New(p.IR, set, nil, model.Imports{})
}

func TestAReleaseKeyLeadsBackToItsPair(t *testing.T) {
	p, m := withRules(t, "func Free(*File)", `
[[pair]]
name = "file"
acquire = "example.com/p.Open"
release = ["(*example.com/p.File).Close", "example.com/p.Free"]

[[pair]]
name = "ref"
acquire = "example.com/p.NewRef"
release = "(*example.com/p.Ref).Release"
`)
	file, ref := m.Rules.Pair("file"), m.Rules.Pair("ref")
	for name, want := range map[string]string{"Close": ".Close", "Free": "example.com/p.Free"} {
		c := m.CalleeOf(p.Func(name))
		key := m.ReleaseKey(c, &c.Ops[0])
		if key.String() != want || !m.IsRealRelease(key) {
			t.Errorf("%s has the key %v, want the real release %s", name, key, want)
		}
		if !m.IsReleaseOf(file, key) || m.IsReleaseOf(ref, key) {
			t.Errorf("%v releases a file = %t, a ref = %t", key, m.IsReleaseOf(file, key), m.IsReleaseOf(ref, key))
		}
		if pairs := m.PairsOf(c, key); !slices.Equal(pairs, []*rules.Pair{file}) {
			t.Errorf("%v is a release of %v", key, pairs)
		}
	}
	if m.IsRealRelease(summary.Method("Tidy")) || m.IsRealRelease(summary.Release{}) {
		t.Error("what no rule names is a real release")
	}
}

func TestReleasesThatNameNoFunction(t *testing.T) {
	m := flowtest.New(t, "").Model
	file, mutex := m.Rules.Pair("file"), m.Rules.Pair("mutex")
	tests := []struct {
		name string
		pair *rules.Pair
		key  summary.Release
		want bool
	}{
		{"no release", file, summary.Release{}, false},
		{"its own pair", file, summary.PairKey(file), true},
		{"another pair", file, summary.PairKey(mutex), false},
		{"calling a file", file, summary.Call, false},
		{"calling a cancel function", &rules.Pair{ByCall: true}, summary.Call, true},
		{"taking a file", file, summary.Take, true},
		{"taking a lock", mutex, summary.Take, false},
		{"taking what is marked in place", &rules.Pair{InPlace: true}, summary.Take, false},
		{"taking what one release undoes", &rules.Pair{InPlace: true, Shared: true}, summary.Take, true},
		{"taking a count", &rules.Pair{Kind: rules.Refcount, InPlace: true}, summary.Take, true},
	}
	for _, test := range tests {
		if got := m.IsReleaseOf(test.pair, test.key); got != test.want {
			t.Errorf("%s: got %t", test.name, got)
		}
	}
	if !m.IsLockKey(summary.PairKey(mutex)) || m.IsLockKey(summary.PairKey(file)) {
		t.Error("IsLockKey does not go by the kind of the pair")
	}
}

func TestWhatATypeOffers(t *testing.T) {
	for text, want := range map[string]string{
		"*File":                      "[.Close] handle offers",
		"struct{ *File }":            "[.Close] handle offers",
		"*Mutex":                     "[.Lock .Unlock]",
		"interface{ Close() error }": "[.Close] offers",
		"interface{ Read() int }":    "[] borrows",
		"interface{ Tidy() }":        "[.Tidy]",
		"any":                        "[]",
		"func(int)":                  "[()]",
		"uintptr":                    "[]",
		"string":                     "[]",
	} {
		p := flowtest.New(t, "func f(v "+text+") {}")
		m, typ := p.Model, p.Func("f").Params[0].Type()
		var words []string
		for word, applies := range map[string]bool{
			"handle": m.IsHandleType(typ), "borrows": m.OnlyBorrows(typ),
			"offers": m.OffersRelease(typ, m.Rules.Pair("file")), fmt.Sprint(m.ReleasingMethods(typ)): true,
		} {
			if applies {
				words = append(words, word)
			}
		}
		slices.Sort(words)
		if got := strings.Join(words, " "); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
