package scan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/scan"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

func run(t *testing.T, source string) *scan.Scanner {
	t.Helper()
	p := flowtest.New(t, source)
	return scan.Run(p.Engine, p.Func("f"))
}

// describe gives the place of an input, and a word for each thing that happens to it.
func describe(use *scan.InputUse) string {
	words := []string{use.Place.String()}
	add := func(holds bool, word string) {
		if holds {
			words = append(words, word)
		}
	}
	add(len(use.Releases) > 0, fmt.Sprint("releases", use.Releases))
	add(len(use.Retains) > 0, "retains")
	add(use.Uneven, "uneven")
	add(use.Asserts, "asserts")
	add(use.Effect.Escapes, "escapes")
	add(use.Effect.Global, "global")
	add(use.Effect.Lent, "lent")
	add(use.Effect.Unseen, "unseen")
	add(len(use.Effect.Holders) > 0, fmt.Sprint("in", use.Effect.Holders))
	return strings.Join(words, " ")
}

func TestInputs(t *testing.T) {
	for _, test := range []struct{ name, source, want string }{
		{"only read", `func f(a *File) int { return a.Read() }`, ""},
		{"made here", `func f() { a, _ := Open(); a.Close() }`, ""},
		{"released on some path", `func f(a *File) { if choice() { a.Close() } }`, "arg0 releases[.Close] uneven"},
		{"released by a callee", `func g(a *File) { a.Close() }; func f(_, b *File) { g(b) }`, "arg1 releases[.Close] uneven"},
		{"released in a field", `type S struct{ a *File }; func f(s *S) { s.a.Close() }`, "arg0^.a releases[.Close] uneven"},
		{"returned", `func f(a *File) *File { return a }`, "arg0 in[result0]"},
		{"kept in another input", `type S struct{ a *File }; func f(s *S, a *File) { s.a = a }`, "arg1 in[arg0^.a]"},
		{"kept where it was", `type S struct{ all []*File }; func f(s *S) { s.all = append(s.all, nil) }`, ""},
		{"stored in a global", `var last *File; func f(a *File) { last = a }`, "arg0 escapes global"},
		{"sent", `func f(a *File, c chan *File) { c <- a }`, "arg0 escapes"},
		{"given to an unknown callee", `func g() func(*File); func f(a *File) { g()(a) }`, "arg0 lent"},
		{"asserted", `func f(a any) bool { _, ok := a.(interface{ Close() error }); return ok }`, "arg0 asserts"},
		{"locked and unlocked", `func f(m *Mutex) { m.Lock(); defer m.Unlock() }`, "arg0 releases[.Unlock] retains"},
		{"left locked on a path", `func f(m *Mutex) { m.Lock(); if choice() { m.Unlock() } }`, "arg0 releases[.Unlock] retains uneven"},
		{"released too deep to name", `
			type Outer struct{ a struct{ b struct{ c struct{ d struct{ e Inner } } } } }
			type Inner struct{ f struct{ g struct{ h struct{ i *File } } } }
			func f(o *Outer) { o.a.b.c.d.e.f.g.h.i.Close() }`, "arg0^.a.b unseen"},
		{"the package's example", `
			type Server struct{ mu Mutex; file *File }
			func (s *Server) f(old, next *File) { s.mu.Lock(); defer s.mu.Unlock(); old.Close(); s.file = next }`,
			"&arg0^.mu releases[.Unlock] retains; arg1 releases[.Close] uneven; arg2 in[arg0^.file]"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, use := range run(t, test.source).Inputs {
				got = append(got, describe(use))
			}
			if got := strings.Join(got, "; "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestLocksAreToldApartByField(t *testing.T) {
	sc := run(t, `
		type A struct{ mu Mutex }
		type B struct{ mu Mutex }
		func f(a *A, b *B) {
			a.mu.Lock()
			if choice() { a.mu.Unlock(); return }
			a.mu.Unlock()
			b.mu.Unlock()
		}`)
	var got []string
	for id, use := range sc.Locks {
		got = append(got, fmt.Sprintf("%s +%d -%d", id.Name, len(use.Acquires), len(use.Releases)))
	}
	slices.Sort(got)
	if want := []string{"mu +0 -1", "mu +1 -2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOutcomesSplitByError(t *testing.T) {
	var got []summary.Range
	for _, o := range run(t, `func f(err error) error { return err }`).Outcomes {
		got = append(got, o.Guard.Of(summary.Param, 0))
	}
	if !slices.EqualFunc(got, []summary.Range{summary.False, summary.NonZero()}, summary.Range.Equal) {
		t.Errorf("the error is %v, want one outcome for nil and one for the rest", got)
	}
}
