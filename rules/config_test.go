package rules

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

const settings = `
disable = ["sync.waitgroup", "double-release", "cv.{x}", "a.org/lib.T"]
exclude = ["third_party", "**/*_gen.go", "../sibling/**"]

[[pair]]
name = "cv.{x}"
acquire = "C.{x}_new"
release = "C.{x}_free"

[[pair]]
name = "os.mine"
acquire = "C.f"
release = "C.g"

[[override]]
paths = ["examples/**", "./cmd/"]
panics = "none"
disable = ["os"]

[[override]]
paths = ["examples/strict/*.go"]
panics = "all"
`

func configIn(t *testing.T, dir string) (c *Config, file func(string) string) {
	t.Helper()
	c, err := Parse(filepath.Join(dir, FileName), []byte(settings))
	if err != nil {
		t.Fatal(err)
	}
	return c, func(rel string) string { return filepath.Join(dir, rel) }
}

func TestLevels(t *testing.T) {
	c, file := configIn(t, t.TempDir())
	for rel, want := range map[string]Level{"a.go": Visible, "examples/x/a.go": None, "cmd/a.go": None, "examples/strict/a.go": All, "x/examples/a.go": Visible} {
		if got := c.LevelFor(file(rel)); got != want {
			t.Errorf("%s: %s, want %s", rel, got, want)
		}
	}
	flagged := c.WithPanics(Dynamic)
	if c.MaxLevel() != All || c.Panics != Visible || flagged.LevelFor(file("a.go")) != Dynamic || flagged.LevelFor(file("cmd/a.go")) != None {
		t.Error("WithPanics changes the top-level key of a copy, and nothing else")
	}
}

func TestExcluded(t *testing.T) {
	c, file := configIn(t, filepath.Join(t.TempDir(), "with [brackets]"))
	for rel, want := range map[string]bool{
		"third_party/x/a.go": true, "third_party_not/a.go": false, "a_gen.go": true, "x/a_gen.go": true, "a.go": false,
		"../other/a_gen.go": false, "../sibling/a.go": true,
	} {
		if c.Excluded(file(rel)) != want {
			t.Errorf("Excluded(%s) = %t", rel, !want)
		}
	}
}

func TestGlobsSeeThroughLinks(t *testing.T) {
	target, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	file := filepath.Join(target, "a_gen.go")
	if err := os.WriteFile(file, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if c, _ := configIn(t, link); !c.Excluded(file) {
		t.Error("the file is not excluded")
	}
}

func TestDisabled(t *testing.T) {
	c, file := configIn(t, t.TempDir())
	for _, test := range []struct {
		file, check, pair string
		want              bool
	}{
		{"a.go", "leak", "sync.waitgroup", true},
		{"a.go", "leak", "sync.mutex", false},
		{"a.go", "double-release", "sync.mutex", true},
		{"a.go", "leak", "cv.Mat", true},
		{"a.go", "leak", "a.org/lib.T", true},
		{"a.go", "directive", "", false},
		{"a.go", "leak", "os.file", false},
		{"cmd/a.go", "leak", "os.file", true},
		{"cmd/a.go", "leak", "os.mine", false},
	} {
		if c.Disabled(file(test.file), test.check, test.pair) != test.want {
			t.Errorf("%+v", test)
		}
	}
}

func TestHash(t *testing.T) {
	a, _ := configIn(t, t.TempDir())
	b, _ := configIn(t, t.TempDir())
	if a.Hash() != b.Hash() {
		t.Error("the hash depends on the directory")
	}
	b.Tests = false
	for _, other := range []*Config{b, a.WithPanics(All), mustParse(t, settings+"disable = ['leak']")} {
		if other.Hash() == a.Hash() {
			t.Errorf("the hash misses a change in %+v", other)
		}
	}
}

func TestPairs(t *testing.T) {
	list := mustParse(t, settings).Pairs()
	if first := list[0]; first.Name != "os.mine" || first.Origin != "rules.toml:10" || first.Builtin || first.Release[0] != "C.g" {
		t.Errorf("the first is %+v", first)
	}
	index := func(name string) int { return slices.IndexFunc(list, func(r Rule) bool { return r.Name == name }) }
	if mutex := list[index("sync.mutex")]; mutex.Origin != "sync" || mutex.Kind != Lock || index("sync.waitgroup") >= 0 {
		t.Errorf("sync.mutex is %+v, or a disabled pair is listed", mutex)
	}
}
