package follow_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/follow"
	"github.com/pairlint/pairlint/internal/flow/verdict"
)

// opens starts a function whose own statements come on line 2, after it has got the file a.
const opens = "func f(flag bool) (*File, error) { a, err := Open(); if err != nil { return nil, err }\n"

// padding returns statements that make a function large enough for a sketch, and do nothing to a handle.
func padding(n int) string { return strings.Repeat("if choice() { println() }; ", n) }

// question is about the first acquire of f.
func question(p *flowtest.Package) follow.Question {
	fn := p.Func("f")
	site := p.Model.Sites(fn)[0]
	site.Horizon = 1000
	return follow.Question{Fn: fn, Site: site}
}

func explore(t *testing.T, source string) (*flowtest.Package, *follow.Findings) {
	t.Helper()
	p := flowtest.New(t, source)
	return p, p.Explorer.Explore(question(p))
}

// faults describes the outcomes that surely misuse the handle or still hold it, each after its line.
func faults(p *flowtest.Package, found *follow.Findings) string {
	words := map[verdict.Reason]string{verdict.Exit: "owed", verdict.NextIteration: "lost", verdict.AcquiredAgain: "taken again"}
	var all []string
	for _, o := range found.Outcomes {
		if !o.IsFault() || len(o.Doubts) > 0 {
			continue
		}
		text := fmt.Sprint(p.Line(o.At), " ", cmp.Or(o.Check, words[o.Reason]))
		for _, h := range o.Holdings {
			text += " in " + h.At.String()
		}
		if o.Panicked != nil {
			text += " by a panic"
		}
		all = append(all, text)
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), "; ")
}

type faultTest struct{ name, source, want string }

func checkFaults(t *testing.T, tests []faultTest) {
	t.Helper()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			p, found := explore(t, test.source)
			if got := faults(p, found); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if !found.Arrives || found.Over || found.CutShort {
				t.Errorf("Arrives = %t, Over = %t, CutShort = %t", found.Arrives, found.Over, found.CutShort)
			}
		})
	}
}

func TestOutcomes(t *testing.T) {
	checkFaults(t, []faultTest{
		{"released", opens + `return nil, a.Close() }`, ""},
		{"released by a deferred literal", opens + `defer func() { a.Close() }(); return nil, nil }`, ""},
		{"released under conditions that agree", opens + `if flag { a.Close() }; if !flag { a.Close() }; return nil, nil }`, ""},
		{"early return", opens + "if flag { return nil, nil }\n return nil, a.Close() }", "2 owed"},
		{"panic", opens + "if flag { panic(0) }\n return nil, a.Close() }", "2 owed by a panic"},
		{"returned", opens + `return a, nil }`, "2 owed in result0"},
		{"next iteration", "func f() { for {\n Open() } }", "2 lost"},
		{"lock taken again", "func f(m *Mutex) { for {\n m.Lock() } }", "2 taken again"},
		{"retained and released once", "func f() int { r := NewRef(); r.Retain(); r.Release()\n return 0 }", "2 owed"},
		{"acquired by a callee", "func g() *Ref { return NewRef() }; func f() int { g()\n return 0 }", "2 owed"},
	})
}

func TestMisuse(t *testing.T) {
	checkFaults(t, []faultTest{
		{"second release", opens + "a.Close()\n return nil, a.Close() }", "3 double-release"},
		{"use after the release", opens + "a.Close()\n a.Read(); return nil, nil }", "3 use-after-release"},
		{"a field stays readable", opens + "a.Close(); println(a.fd); return nil, nil }", ""},
		{"second unlock", "func f(m *Mutex) { m.Lock(); m.Unlock()\n m.Unlock() }", "2 double-release"},
		{"after a release that may not have happened", opens + `
			s := &S{a}; s.maybe(); a.Read(); return nil, nil }
			type S struct{ a *File }
			func (s *S) maybe() { if choice() { s.a.Close() } }`, ""},
		{"the package's example", opens + "if flag { return nil, nil }\n a.Close()\n return nil, a.Close() }", "2 owed; 4 double-release"},
	})
}

func TestSweeps(t *testing.T) {
	const collects = `func f(n int) error { var all []*File
		for range n { if a, err := Open(); err == nil { all = append(all, a) } }` + "\n"
	checkFaults(t, []faultTest{
		{"whole", collects + `for _, a := range all { a.Close() }; return nil }`, ""},
		{"left early", collects + "for _, a := range all { a.Close(); if choice() {\n return nil } }\n return nil }", "4 owed"},
	})
	for loop, want := range map[string]assumption.Set{
		`for _, a := range all { a.Close() }`:                 0,
		`for i := 0; i < len(all); i += 2 { all[i].Close() }`: assumption.EveryElement,
	} {
		if _, found := explore(t, collects+loop+"; return nil }"); found.Assumed != want {
			t.Errorf("%s assumes %q, want %q", loop, found.Assumed, want)
		}
	}
}

func TestSigns(t *testing.T) {
	for _, test := range []struct {
		name, rest     string
		releases, owns bool
		assumed        assumption.Set
	}{
		{"dropped", `a.Read(); return nil, nil }`, false, false, 0},
		{"released on some path", `if flag { a.Close() }; return nil, nil }`, true, true, 0},
		{"returned", `return a, nil }`, true, false, 0},
		{"stored in a global", `last = a; return nil, nil }; var last *File`, true, false, assumption.NewOwner},
	} {
		_, found := explore(t, opens+test.rest)
		if found.Releases != test.releases || found.Owns != test.owns || found.Assumed != test.assumed {
			t.Errorf("%s: Releases = %t, Owns = %t, Assumed = %q", test.name, found.Releases, found.Owns, found.Assumed)
		}
	}
}

func TestDeadAcquire(t *testing.T) {
	_, found := explore(t, `func stop() { for {} }; func f() { stop(); Open() }`)
	if found.Arrives || len(found.Outcomes) > 0 {
		t.Errorf("Arrives = %t, with %d outcomes", found.Arrives, len(found.Outcomes))
	}
}

func TestSketch(t *testing.T) {
	source := func(n int, rest string) string {
		return "func f() int { " + padding(n) + "r := NewRef()\n" + rest + "; return 0 }"
	}
	steps := func(n int) int {
		p := flowtest.New(t, source(n, "r.Release()"))
		q := question(p)
		before := p.Engine.Steps
		if found := p.Explorer.Explore(q); !found.Goal.Rough || faults(p, found) != "" {
			t.Errorf("after %d statements: sketched = %t, with the faults %q", n, found.Goal.Rough, faults(p, found))
		}
		return p.Engine.Steps - before
	}
	if short, long := steps(20), steps(80); short != long {
		t.Errorf("a sketch takes %d steps in a short function and %d in a long one", short, long)
	}

	p, found := explore(t, source(20, "if choice() { r.Release() }"))
	if got := faults(p, found); found.Goal.Rough || got != "2 owed" {
		t.Errorf("sketched = %t, with the faults %q; want the leak from a full run", found.Goal.Rough, got)
	}
}

func TestExaminingFollowsEveryPath(t *testing.T) {
	p := flowtest.New(t, "func f() { "+padding(20)+"r := NewRef(); if choice() {\n r.Release(); return }\n r.Release() }")
	found := follow.NewExplorer(p.Engine, p.Input.Level, true).Explore(question(p))
	var lines []int
	for _, at := range found.Usage.Releases {
		lines = append(lines, p.Line(at))
	}
	slices.Sort(lines)
	if found.Goal.Rough || !slices.Equal(lines, []int{2, 3}) {
		t.Errorf("sketched = %t, with releases on the lines %v", found.Goal.Rough, lines)
	}
}

func TestHorizon(t *testing.T) {
	p := flowtest.New(t, opens+"a.Close(); "+padding(5)+"\n return nil, a.Close() }")
	q := question(p)
	if found := p.Explorer.Explore(q); found.CutShort || faults(p, found) != "3 double-release" {
		t.Errorf("within the horizon: CutShort = %t, with the faults %q", found.CutShort, faults(p, found))
	}
	q.Site.Horizon = 2
	if found := p.Explorer.Explore(q); !found.CutShort || faults(p, found) != "" {
		t.Errorf("past the horizon: CutShort = %t, with the faults %q", found.CutShort, faults(p, found))
	}
}

func TestApartKeepsEachExit(t *testing.T) {
	p := flowtest.New(t, "func f() { NewRef()\n if choice() { return }\n if choice() { return }\n for {} }")
	q := question(p)
	if got := faults(p, p.Explorer.Explore(q)); got != "2 owed" {
		t.Errorf("together: %q", got)
	}
	q.Apart = true
	if got := faults(p, p.Explorer.Explore(q)); got != "2 owed; 3 owed" {
		t.Errorf("apart: %q", got)
	}
}
