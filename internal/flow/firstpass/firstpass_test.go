package firstpass_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/firstpass"
	"github.com/pairlint/pairlint/internal/flow/flowtest"
)

const declarations = `
type Options struct{ on bool }
type S struct{ a, b int; options Options; file *File; mu Mutex; next *S }
type Reader interface{ Read() int }
var Exported, private int
var kept *File
func scan(*int)
`

func read(t *testing.T, source string) *firstpass.Function {
	t.Helper()
	p := flowtest.New(t, declarations+source)
	f := p.Engine.First.Of(p.Func("f"))
	if p.Engine.Steps > 0 {
		t.Errorf("%s: reading it has run something", source)
	}
	return f
}

func TestWrites(t *testing.T) {
	for source, want := range map[string]string{
		`func f(s *S) { s.a = s.b }`:                                                 "a",
		`func g(s *S) { s.b = 1 }; func f(s *S) { g(s) }`:                            "b",
		`func g(s *S) { s.b = 1; f(s) }; func f(s *S) { s.a = 1; g(s) }`:             "a b",
		`func f(s *S) { defer func() { s.a = 1 }() }`:                                "a",
		`func (s *S) set() { s.a = 1 }; func f(s *S, do func(func())) { do(s.set) }`: "a",
		`func f(s *S) { s.options = Options{} }`:                                     "on options",
		`func f(s *S) { scan(&s.a) }`:                                                "a",
		`func f() { private = 1 }`:                                                   "example.com/p.private",
		`func f() *S { s := new(S); s.a = 1; return s }`:                             "",
		`func g() *S { return new(S) }; func f() { g().a = 1 }`:                      "",
		`func f() { s := new(S); func() { s.a = 1 }() }`:                             "",
		`func f(old *S) { s := new(S); if choice() { s = old }; s.a = 1 }`:           "a",
	} {
		if got := strings.Join(slices.Sorted(maps.Keys(read(t, source).Writes.Names)), " "); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestExportedVariables(t *testing.T) {
	f := read(t, `func g() { Exported = 1 }; func f() { private = 1; g() }`)
	if want := []string{"example.com/p.Exported"}; !slices.Equal(f.Writes.Globals, want) {
		t.Errorf("got %q, want %q", f.Writes.Globals, want)
	}
}

func TestWhatIsDoneWithTheFirstParameter(t *testing.T) {
	for source, want := range map[string]string{
		`func f(s *S) bool { return s != nil }`:                                                    "",
		`func f(s *S) bool { return s.next.a > 0 }`:                                                "uses",
		`func f(s *S) { s.next.a = 1 }`:                                                            "changes uses",
		`func f(s *S) *File { return s.file }`:                                                     "returns uses",
		`func f(s *S) { s.file.Close() }`:                                                          "moves changes uses",
		`func f(file *File) { kept = file }`:                                                       "moves changes",
		`func f(file *File) { list := []*File{file}; kept = list[0] }`:                             "moves changes",
		`func f(file *File) { list := []*File{file}; _ = list }`:                                   "",
		`func f(file *File) { func() { println(file.fd) }() }`:                                     "uses",
		`func f(file *File, c chan *File) { c <- file }`:                                           "moves changes",
		`func f(file *File, g func(*File)) { g(file) }`:                                            "moves changes passes",
		`func f(file *File, g func(Reader)) { g(file) }`:                                           "changes passes",
		`func f(s *S, g func(*File)) { g(s.file) }`:                                                "moves changes uses",
		`func f(g func()) { g() }`:                                                                 "moves changes",
		`func f(fd int, g func(int)) { g(fd) }`:                                                    "moves passes",
		`func g(a, b *File) { kept = b }; func f(file *File) { g(file, nil) }`:                     "",
		`func g(a, b *File) { kept = b }; func f(file *File) { g(nil, file) }`:                     "moves changes",
		`func f(a, b *File) { if choice() { g(b, a) } }; func g(a, b *File) { kept = a; f(a, b) }`: "moves changes",
	} {
		f := read(t, source)
		var got []string
		for i, bits := range []uint64{f.Moves, f.Returns, f.Changes, f.Uses, f.Writes.Passed} {
			if bits&1 != 0 {
				got = append(got, []string{"moves", "returns", "changes", "uses", "passes"}[i])
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}
