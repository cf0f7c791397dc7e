package rules

import (
	"encoding/json"
	"go/types"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Packs are loaded on demand by these conventions.
func TestPackConventions(t *testing.T) {
	for _, b := range embeddedPacks(t) {
		for _, p := range b.pairs {
			if !strings.HasPrefix(p.Name, b.name+".") {
				t.Errorf("the pair %s does not start with its pack's name, %s", p.Name, b.name)
			}
		}
		for _, e := range b.entries() {
			if isPattern(trigger(e.name)) || e.releasesReceiver() && isPattern(e.name.fn) {
				t.Errorf("pack %s: the index cannot hold the pattern %s", b.name, e.name)
			}
		}
	}
}

func TestConfigIsSharedByGoroutines(t *testing.T) {
	c := mustParse(t, settings)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			s, err := c.For(types.NewPackage("a.org/p", "p"), nil)
			if err != nil || s.Pair("hip.memory") == nil || c.Disabled("/a.go", "leak", "nccl.comm") {
				t.Errorf("the packs did not load: %v", err)
			}
		})
	}
	wg.Wait()
}

type schema struct {
	Properties map[string]schema
	Defs       map[string]schema `json:"$defs"`
	Enum       json.RawMessage
}

func TestSchemaHasEveryKeyAndWord(t *testing.T) {
	var root schema
	if err := json.Unmarshal([]byte(readDoc(t, "pairlint.schema.json")), &root); err != nil {
		t.Fatal(err)
	}
	root.Defs["file"] = root
	for name, keys := range map[string][]string{"file": fileKeys, "pair": pairKeys, "op": opKeys, "func": funcKeys, "override": overrideKeys} {
		if got := slices.Sorted(maps.Keys(root.Defs[name].Properties)); !slices.Equal(got, slices.Sorted(slices.Values(keys))) {
			t.Errorf("the schema gives %s the keys %v, and the decoder %v", name, got, keys)
		}
	}
	pair := root.Defs["pair"].Properties
	for enum, words := range map[string][]string{
		string(root.Defs["level"].Enum):  levelWords,
		string(root.Defs["effect"].Enum): effectWords[Commits:],
		string(pair["kind"].Enum):        kindWords,
		string(pair["owed"].Enum):        owedWords,
	} {
		if want := `["` + strings.Join(words, `", "`) + `"]`; enum != want {
			t.Errorf("the schema has %s, and the decoder %s", enum, want)
		}
	}
}

// BenchmarkPacks measures what a process pays for each pack that it needs.
func BenchmarkPacks(b *testing.B) {
	for _, p := range packs {
		b.Run(p.name, func(b *testing.B) {
			for b.Loop() {
				(&pack{name: p.name}).book()
			}
		})
	}
}
