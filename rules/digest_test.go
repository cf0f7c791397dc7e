package rules

import (
	"go/types"
	"slices"
	"strings"
	"testing"
)

const poolPair = `
[[pair]]
name = "buffer"
acquire = "example.com/pool.Get"
release = "(*example.com/pool.Buffer).Free"
`

func TestHashIgnoresLayout(t *testing.T) {
	plain := mustParse(t, poolPair)
	laidOut := mustParse(t, `# A comment.
about = "A note."
[[pair]]
  about   = "Another."
  release = '(*example.com/pool.Buffer).Free'
  acquire = 'example.com/pool.Get'
  name    = 'buffer'`)
	if plain.Hash() != laidOut.Hash() || plain.Spelling() == laidOut.Spelling() {
		t.Error("the layout must change the spelling and not the hash")
	}
	for _, text := range []string{
		poolPair + "repeat = true",
		poolPair + "[[func]]\nname = '(*example.com/pool.Buffer).Free'\neffect = 'destroys'",
		strings.Replace(poolPair, "Free", "Put", 1),
		poolPair + "[[func]]\nname = 'C.stop'\nexits = true",
		poolPair + "[[override]]\npaths = 'a'\npanics = 'none'",
		poolPair + "[[override]]\npaths = 'a'\ndisable = 'leak'",
		"exclude = 'a'" + poolPair,
	} {
		if mustParse(t, text).Hash() == plain.Hash() {
			t.Errorf("the hash misses the change in\n%s", text)
		}
	}
}

func TestAnswersCoverWhatWasAsked(t *testing.T) {
	config := mustParse(t, "")
	watched, asked := config.Watch()
	set, err := watched.For(types.NewPackage("example.com/app", "app"), nil)
	if err != nil {
		t.Fatal(err)
	}
	set.Lookup(Callee{C: "db_open"})
	set.PairsReleasedBy("(*os.File).Close")
	set.Pair("slot")
	set.IsReleaseMethod("Drop")
	watched.LevelFor("app.go")
	q := asked()
	if !slices.Contains(q.Pairs, "os.file") {
		t.Fatalf("the questions lack the pair that a lookup led to: %+v", q)
	}

	renamed := func(old, text string) string { return strings.ReplaceAll(poolPair, old, text) }
	for text, matters := range map[string]bool{
		poolPair: false,
		"[[func]]\nname = 'example.com/pool.Stop'\nexits = true": false,
		"disable = ['grpc', 'leak', 'sync.waitgroup']":           false,
		"exclude = 'app.go'\ntests = false":                      false,

		renamed("/pool", "/app"):                                        true,
		renamed("example.com/pool.Get", "C.get"):                        true,
		renamed("buffer", "slot"):                                       true,
		renamed("Free", "Drop"):                                         true,
		"[[pair]]\nname = 'os.file'\nacquire = 'example.com/pool.File'": true,
		"[[func]]\nname = 'os.Getpid'\nexits = true":                    true,
		"disable = 'os.file'":                                           true,
		"disable = 'std'":                                               true,
		"panics = 'all'":                                                true,
	} {
		if changed := mustParse(t, text).Answers(q) != config.Answers(q); changed != matters {
			t.Errorf("the answers change: %t, want %t, for\n%s", changed, matters, text)
		}
	}
}
