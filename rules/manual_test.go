package rules

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestManualHasEveryKey(t *testing.T) {
	manual := readDoc(t, "rules.md")
	for _, key := range slices.Concat(fileKeys, pairKeys, opKeys, funcKeys, overrideKeys, kindWords, owedWords) {
		if !strings.Contains(manual, "`"+key+"`") && !strings.Contains(manual, "`[["+key+"]]`") {
			t.Errorf("rules.md does not mention %s", key)
		}
	}
}

// TestManualExamples applies each example to the libraries that the manual imagines.
func TestManualExamples(t *testing.T) {
	w := world{}
	pool := w.add(t, "example.com/pool", "package pool; type Buffer struct{}; func Get() *Buffer; func (*Buffer) Free()")
	link := w.add(t, "example.com/link", "package link; type End struct{}; func Pipe() (a, b *End); func (*End) Close(); func (*End) Next() bool")
	watch := w.add(t, "example.com/watch", "package watch; func Start() (int, func())")
	app := w.add(t, "example.com/app", `package app
		import (_ "example.com/pool"; _ "example.com/link"; _ "example.com/watch")
		func db_open(name *int8, db **int) int32; func db_close(*int); func db_of_statement(*int) *int
		func render_text() *int8; func reply_put_string(reply *int, s *int8) int32
		func Mat_Create() *int; func Mat_Close(*int); func Window_Create() *int`)
	checks := []func(*Set){
		func(s *Set) {
			wantOps(t, s, pool, map[string]string{"Get": "acquire pool.buffer result", "Buffer.Free": "release pool.buffer recv"})
			wantOps(t, s, app, map[string]string{
				"C.db_open": "acquire db *arg1 if result == 0", "C.db_close": "release db arg0", "C.db_of_statement": "borrow db result",
			})
		},
		func(s *Set) { wantScope(t, s.config, "examples/a.go", "os.file") },
		func(s *Set) {
			wantOps(t, s, link, map[string]string{
				"Pipe": "acquire link.end result; acquire link.end result1", "End.Next": "release link.end recv if result == 0",
			})
			wantOps(t, s, watch, map[string]string{"Start": "acquire watch.stop result1"})
			wantOps(t, s, app, map[string]string{"C.render_text": "acquire libc.memory result"})
		},
		func(s *Set) {
			wantOps(t, s, app, map[string]string{"C.Mat_Create": "acquire cv.Mat result", "C.Mat_Close": "release cv.Mat arg0", "C.Window_Create": ""})
		},
		func(s *Set) {
			if f := s.Lookup(callee(t, app, "C.reply_put_string")).Func; f == nil || len(f.Takes) != 1 || f.Takes[0].Index != 1 || f.TakesOK == nil {
				t.Errorf("reply_put_string has %+v", f)
			}
		},
		func(s *Set) { wantScope(t, s.config, "legacy/a.go", "os.file") },
	}
	examples := regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(readDoc(t, "rules.md")+readDoc(t, "adoption.md"), -1)
	if len(examples) != len(checks) {
		t.Fatalf("the manual has %d examples, and this test %d", len(examples), len(checks))
	}
	for i, check := range checks {
		check(mustSet(t, examples[i][1], app))
	}
}

// wantScope checks what both examples of settings say, and that pair is disabled in file alone.
func wantScope(t *testing.T, c *Config, file, pair string) {
	t.Helper()
	at := func(name string) string { return c.dir + "/" + name }
	if !c.Excluded(at("third_party/x/a.go")) || c.Excluded(at("a.go")) || c.LevelFor(at("examples/a.go")) != None ||
		!c.Disabled(at("a.go"), "leak", "sync.waitgroup") || !c.Disabled(at(file), "leak", pair) || c.Disabled(at("a.go"), "leak", pair) {
		t.Errorf("the settings are not as the manual says:\n%s", c.text)
	}
}

func readDoc(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
