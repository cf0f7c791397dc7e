package summarize_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

func summaryOf(t *testing.T, source string) *summary.Function {
	t.Helper()
	p := flowtest.New(t, source)
	return p.Model.Summaries.Local(p.Func("f")).Summary
}

// when describes a guard by which of its values are zero, as in " if !arg1 result0".
func when(guard summary.Guard) string {
	var conds []string
	for _, c := range guard {
		name := summary.Place{Root: c.Root, Index: c.Index}.String()
		if c.Field != "" {
			name += "." + c.Field
		}
		if c.Range.Has(0) {
			name = "!" + name
		}
		conds = append(conds, name)
	}
	if len(conds) == 0 {
		return ""
	}
	return " if " + strings.Join(conds, " ")
}

// subjects describes each case of each subject: its place, the change of the count, what else happens, and when.
func subjects(sum *summary.Function) string {
	var all []string
	for _, subject := range sum.Subjects {
		for _, c := range subject.Cases {
			text := fmt.Sprintf("%v %+d", subject.Place, c.Delta)
			add := func(holds bool, word string) {
				if holds {
					text += " " + word
				}
			}
			add(c.Vague, "vague")
			add(c.Drops, "drops")
			add(c.Escapes, "escapes")
			add(c.Unseen, "unseen")
			add(len(c.Holders) > 0, fmt.Sprint("in", c.Holders))
			add(c.Assumed != 0, c.Assumed.String())
			all = append(all, text+when(c.Guard))
		}
	}
	slices.Sort(all)
	return strings.Join(all, "; ")
}

type textTest struct{ name, source, want string }

func check(t *testing.T, describe func(*summary.Function) string, tests []textTest) {
	t.Helper()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := describe(summaryOf(t, test.source)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestExits(t *testing.T) {
	exits := func(sum *summary.Function) string {
		ways := map[summary.Way]string{summary.Returns: "returns", summary.Panics: "panics", summary.Stops: "stops"}
		var all []string
		for _, e := range sum.Exits {
			all = append(all, ways[e.Way]+when(e.Guard))
		}
		slices.Sort(all)
		return strings.Join(all, "; ")
	}
	check(t, exits, []textTest{
		{"simply returns", `func f() { if choice() { println() } }`, ""},
		{"never ends", `func f() { for {} }`, "stops"},
		{"must", `func f(err error) { if err != nil { panic(err) } }`, "panics if arg0; returns if !arg0"},
		{"passes an error on", `func f(err error) error { return err }`, "returns if !arg0 !result0; returns if arg0 result0"},
		{"recovers", `func f() { defer func() { recover() }(); panic(0) }`, ""},
	})
}

func TestResults(t *testing.T) {
	results := func(sum *summary.Function) string {
		var all []string
		for _, v := range sum.Results {
			all = append(all, fmt.Sprintf("fresh=%t same=%v type=%s", v.Fresh, v.Same, v.Type))
		}
		return strings.Join(all, "; ")
	}
	check(t, results, []textTest{
		{"new", `func f() *File { return &File{} }`, "fresh=true same=<nil> type="},
		{"a field", `type S struct{ a *File }; func f(s *S) *File { return s.a }`, "fresh=false same=arg0^.a type="},
		{"one type or nil", `func f(a *File) any { if choice() { return nil }; return a }`, "fresh=false same=<nil> type=*example.com/p.File"},
		{"two types", `func f(a *File, r *Ref) any { if choice() { return r }; return a }`, ""},
	})
}

func TestCases(t *testing.T) {
	const server = "type S struct{ mu Mutex; a *File }\n"
	check(t, subjects, []textTest{
		{"borrowed", `func f(a *File) int { return a.Read() }`, ""},
		{"released", `func f(a *File) { a.Close() }`, "arg0 -1"},
		{"released on paths that callers cannot tell apart", `func f(a *File) { if choice() { a.Close() } }`, "arg0 +0 drops; arg0 -1 vague"},
		{"released on failure", `func f(a *File) bool { if choice() { a.Close(); return false }; return true }`,
			"arg0 +0 if result0; arg0 -1 if !result0"},
		{"kept", server + `func f(s *S, a *File) { s.a = a }`, "arg1 +0 vague in[arg0^.a]"},
		{"kept on success", server + `func f(s *S, a *File) bool { if choice() { return false }; s.a = a; return true }`,
			"arg1 +0 if !result0; arg1 +0 in[arg0^.a] if result0"},
		{"locked and unlocked", server + `func f(s *S) { s.mu.Lock(); s.mu.Unlock() }`, ""},
		{"locked", server + `func f(s *S) { s.mu.Lock() }`, "&arg0^.mu +1"},
		{"a field that a method sometimes releases", server + `func (s *S) f() { if choice() { s.a.Close() } }`,
			"arg0^.a -1 vague callee-releases"},
		{"all the elements", `func f(all []*File) { for _, a := range all { a.Close() } }`, "arg0^[] -1"},
		{"elements up to an error", `
			func f(all []*File) error { for _, a := range all { if err := a.Close(); err != nil { return err } }; return nil }`,
			"arg0^[] +0 drops if result0; arg0^[] -1 vague"},
	})
}

func TestDeciders(t *testing.T) {
	check(t, subjects, []textTest{
		{"the package's example", `func f(a *File, verbose, keep bool) { if verbose { println() }; if !keep { a.Close() } }`,
			"arg0 +0 if arg2; arg0 -1 if !arg2"},
		{"a late parameter", `func f(a *File, b, c, d, e, keep bool) { if !keep { a.Close() } }`, "arg0 +0 if arg5; arg0 -1 if !arg5"},
		{"a field", `type O struct{ keep bool }; func f(a *File, o O) { if !o.keep { a.Close() } }`,
			"arg0 +0 if arg1.keep; arg0 -1 if !arg1.keep"},
		{"a callee's", `func g(a *File, keep bool) { if !keep { a.Close() } }; func f(keep bool, a *File) { g(a, keep) }`,
			"arg1 +0 if arg0; arg1 -1 if !arg0"},
		{"a choice that no guard can tell is no drop", `func f(a *File, keep *bool) { if !*keep { a.Close() } }`, "arg0 -1 vague"},
	})
}

func TestPurity(t *testing.T) {
	const fields = "type S struct{ a, b, c, d, e int }\n"
	purity := func(sum *summary.Function) string { return fmt.Sprint(sum.Pure, sum.Reads) }
	check(t, purity, []textTest{
		{"of its arguments", `func f(n int, s string) bool { return n < len(s) }`, "true []"},
		{"of fields, through a callee", fields + `func g(s *S) int { return s.b }; func f(s *S) bool { return s.a > g(s) }`, "true [a b]"},
		{"of too many fields", fields + `func f(s *S) int { return s.a + s.b + s.c + s.d + s.e }`, "false []"},
		{"writes", fields + `func f(s *S) int { s.a++; return s.a }`, "false []"},
		{"calls what is not known", `func f() bool { return choice() }`, "false []"},
		{"receives", `func f(c chan int) int { return <-c }`, "false []"},
		{"returns a pointer", `func f(n *int) *int { return n }`, "false []"},
	})
}

func TestCutShort(t *testing.T) {
	p := flowtest.New(t, `
		func f(used, released, returned *File, n int) *File { used.Read(); released.Close(); return returned }`)
	sum := new(summary.Function)
	if got, want := subjects(p.Summarizer.CutShort(p.Func("f"), sum)), "arg1 +0 unseen; arg2 +0 unseen"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !sum.IsZero() {
		t.Errorf("it changed the summary that it was given to %v", sum)
	}
}

func TestSubjectsPastTheBoundAreUnseen(t *testing.T) {
	const n = 45
	var fields, body string
	for i := range n {
		fields += fmt.Sprintf("a%d *File; ", i)
		body += fmt.Sprintf("s.a%d.Close(); ", i)
	}
	got := subjects(summaryOf(t, "type S struct{ "+fields+" }; func f(s *S) { "+body+" }"))
	if released, unseen := strings.Count(got, "-1"), strings.Count(got, "+0 unseen"); unseen == 0 || released+unseen != n {
		t.Errorf("%d are released and %d unseen, of %d: %s", released, unseen, n, got)
	}
}

func TestEnteredHoldingALock(t *testing.T) {
	p := flowtest.New(t, `
		type S struct{ outer, inner Mutex }
		func f(s *S) { s.outer.Unlock(); s.inner.Lock(); s.inner.Unlock(); s.outer.Lock() }`)
	got := map[string]bool{}
	for id, use := range p.Model.Summaries.Local(p.Func("f")).Locks {
		got[id.Name] = use.ReleasesFirst
	}
	if want := map[string]bool{"outer": true, "inner": false}; !maps.Equal(got, want) {
		t.Errorf("ReleasesFirst is %v, want %v", got, want)
	}
}

func TestIdleBodiesAreNotRun(t *testing.T) {
	for source, isRun := range map[string]bool{
		`func f(sum *[4]uint64, b []byte) { for i := range b { sum[i&3] ^= uint64(b[i]) << 3 } }`:     false,
		`func half(x float64) float64 { return x / 2 }; func f(x float64) float64 { return half(x) }`: false,
		`func f(n int) bool { return n > 0 }`:                                                         true,
		`func f(n int) { if n > 0 { panic(n) } }`:                                                     true,
		`func f() { for {} }`:                        true,
		`func f(a *File) { a.Close() }`:              true,
		`var a, b *File; func f() { a = b }`:         true,
		`var mu Mutex; func f() { mu.Unlock() }`:     true,
		`var last int; func f(fd int) { last = fd }`: true,
	} {
		p := flowtest.New(t, source)
		if p.Model.Summaries.Local(p.Func("f")); (p.Engine.Steps > 0) != isRun {
			t.Errorf("%s takes %d steps", source, p.Engine.Steps)
		}
	}
}

func TestSpares(t *testing.T) {
	sum := summaryOf(t, `func f(read, written *File, n int) { written.fd = read.fd + n }`)
	if sum.Spares != 0b001 {
		t.Errorf("Spares = %03b, want only the pointer that is read", sum.Spares)
	}
}
