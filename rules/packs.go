package rules

import (
	"embed"
	"slices"
	"strings"
	"sync"
)

//go:generate go test -run TestGeneratedFiles -update .

//go:embed packs/*.toml
var packFiles embed.FS

// A pack is an embedded rule file. The analyzer is a new process for each
// package, so a pack is decoded only when it is needed, and packindex.go holds
// what it takes to know when. The name of each of its pairs starts with its own and a dot.
type pack struct {
	name string
	// triggers holds the [trigger] of each function that it names.
	triggers []string
	// releases holds the names of the methods that always release their receiver.
	releases []string

	once    sync.Once
	decoded *book
}

// trigger returns the key by which the packs that may know n are found.
func trigger(n name) string {
	if n.pkg == cPackage {
		return cPackage + "." + n.fn[:min(len(n.fn), 3)]
	}
	return n.scope()
}

func (p *pack) text() []byte {
	data, err := packFiles.ReadFile("packs/" + p.name + ".toml")
	if err != nil {
		panic(err) // the index names only embedded files
	}
	return data
}

func (p *pack) book() *book {
	p.once.Do(func() {
		var err error
		if p.decoded, err = decodePack(p.name, string(p.text()), nil); err != nil {
			panic(err) // the tests decode every pack
		}
	})
	return p.decoded
}

func decodePack(name, text string, lines map[string]int) (*book, error) {
	top, err := parseTOML("packs/"+name+".toml", text, lines)
	if err != nil {
		return nil, err
	}
	top.isTable([]string{"version", "about", "pair", "func"})
	b := decodeBook(top, name, byPack)
	return b, top.doc.err()
}

func allPacks() []*book {
	var books []*book
	for _, p := range packs {
		books = append(books, p.book())
	}
	return books
}

func packNamed(name string) *pack {
	if i := slices.IndexFunc(packs, func(p *pack) bool { return p.name == name }); i >= 0 {
		return packs[i]
	}
	return nil
}

// packOfPair returns the only pack that can have a pair of that name, or nil.
func packOfPair(name string) *pack {
	prefix, _, _ := strings.Cut(name, ".")
	return packNamed(prefix)
}

// builtinPair returns the rule of a pack that has the name or an instance of that name, or nil.
func builtinPair(name string) *pairRule {
	p := packOfPair(name)
	if p == nil {
		return nil
	}
	var pattern *pairRule
	for _, rule := range p.book().pairs {
		if rule.Name == name {
			return rule
		}
		if _, ok := rule.instance(name); ok && pattern == nil {
			pattern = rule
		}
	}
	return pattern
}
