package judge_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/judge"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/internal/report/finding"
)

// opens starts a function whose own statements come on line 2, after it has got the file a.
const opens = "func f(flag bool) (*File, error) { a, err := Open(); if err != nil { return nil, err }\n"

// rule judges f, which must have one obligation.
func rule(t *testing.T, source string) (*flowtest.Package, *judge.Ruling, verdict.Verdict) {
	t.Helper()
	p := flowtest.New(t, source)
	ruling := p.Judge.Rule(p.Func("f"))
	verdicts := p.Judge.Verdicts(ruling)
	if len(verdicts) != 1 {
		t.Fatalf("%d verdicts, want 1", len(verdicts))
	}
	return p, ruling, verdicts[0]
}

func TestReleased(t *testing.T) {
	for name, source := range map[string]string{
		"deferred":          opens + `defer a.Close(); return nil, nil }`,
		"on each path":      opens + `if flag { a.Close(); return nil, nil }; return nil, a.Close() }`,
		"by a callee":       opens + `g(a); return nil, nil }; func g(a *File) { a.Close() }`,
		"passed to callers": opens + `return a, nil }`,
		"a lock":            `func f(m *Mutex) { m.Lock(); m.Unlock() }`,
	} {
		t.Run(name, func(t *testing.T) {
			if _, _, v := rule(t, source); v.Answer() != finding.Released || v.Assumed != 0 {
				t.Errorf("the answer is %v, assuming %q", v.Answer(), v.Assumed)
			}
		})
	}
}

func TestReported(t *testing.T) {
	for _, test := range []struct {
		name, source, check string
		reason              verdict.Reason
		line                int
	}{
		{"early return", opens + "if flag { return nil, nil }\n return a, nil }", finding.Leak, verdict.Exit, 2},
		{"panic", opens + "if flag { panic(0) }\n return a, nil }", finding.PanicLeak, verdict.Exit, 2},
		{"a return outranks a panic", opens + "if flag { panic(0) }\n a.Read(); return nil, nil }", finding.Leak, verdict.Exit, 3},
		{"a loop outranks its exit", "func f() { for choice() {\n NewRef() } }", finding.Leak, verdict.NextIteration, 2},
		{"beside an error", opens + "if err := failure(); err != nil { return a, err }\n return a, nil }",
			finding.Leak, verdict.BesideError, 2},
		{"in a field that nothing releases", "type S struct{ r *Ref }; func f() *S {\n return &S{NewRef()} }",
			finding.Leak, verdict.Stranded, 2},
		{"a lock on one path", "func f(m *Mutex) { m.Lock()\n if choice() { return }\n m.Unlock() }", finding.Leak, verdict.Exit, 2},
		{"second release", opens + "a.Close()\n return nil, a.Close() }", finding.DoubleRelease, verdict.AlreadyReleased, 3},
		{"use after the release", opens + "a.Close()\n a.Read(); return nil, nil }", finding.UseAfterRelease, verdict.AlreadyReleased, 3},
	} {
		t.Run(test.name, func(t *testing.T) {
			p, _, v := rule(t, test.source)
			if v.Answer() != finding.Reported || len(v.Reports) != 1 {
				t.Fatalf("the answer is %v, with %d reports", v.Answer(), len(v.Reports))
			}
			if r := v.Reports[0]; r.Check != test.check || r.Reason != test.reason || p.Line(r.End) != test.line {
				t.Errorf("got %s for reason %d on line %d", r.Check, r.Reason, p.Line(r.End))
			}
		})
	}
}

func TestUndecided(t *testing.T) {
	for _, test := range []struct {
		name, source, want string
		isBound            bool
	}{
		{"unknown callee", `func f(g func(*Ref)) { g(NewRef()) }`, "it is passed to a call that cannot be resolved", false},
		{"dead code", `func stop() { for {} }; func f() { stop(); NewRef() }`, "no path seems to reach it", false},
		{"a function made of the lock", `func g(*Mutex) func(); func f(m *Mutex) { undo := g(m); m.Lock(); undo() }`,
			"a function value may release it", false},
		{"a flag for the lock", `
			type S struct{ mu Mutex; locked bool }
			func (s *S) f() { s.mu.Lock(); s.locked = true }
			func (s *S) g() { if s.locked { s.mu.Unlock() } }`, "a field records whether it is held", false},
		{"too many holders", `func f() (a, b, c, d, e *Ref) { r := NewRef(); return r, r, r, r, r }`,
			"it is kept in more places than a summary lists", true},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, ruling, v := rule(t, test.source)
			if v.Answer() != finding.Undecided || v.Undecided != test.want || v.GaveUp != test.isBound {
				t.Errorf("the answer is %v because %q, GaveUp = %t", v.Answer(), v.Undecided, v.GaveUp)
			}
			if len(ruling.Acquires) > 0 {
				t.Errorf("callers are told of %v", ruling.Acquires)
			}
		})
	}
}

func TestAssumed(t *testing.T) {
	for _, test := range []struct {
		name, source string
		want         assumption.Set
	}{
		{"stored in a global", `var last *Ref; func f() { last = NewRef() }`, assumption.NewOwner},
		{"a callee may release it", `
			func g(r *Ref, keep *bool) { if !*keep { r.Release() } }
			func f(keep *bool) { g(NewRef(), keep) }`, assumption.CalleeReleases},
		{"returns holding a lock", `
			type S struct{ mu Mutex }
			func (s *S) f() { s.mu.Lock() }
			func (s *S) g() { s.mu.Unlock() }`, assumption.CallerReleases},
		{"a caller releases it despite the error", opens + `
			if err := failure(); err != nil { return a, err }; return a, nil }
			func g() { a, _ := f(true); a.Close() }`, assumption.CallerReleases},
	} {
		t.Run(test.name, func(t *testing.T) {
			if _, _, v := rule(t, test.source); v.Answer() != finding.Assumed || v.Grounds() != test.want {
				t.Errorf("the answer is %v, assuming %q; want %q", v.Answer(), v.Grounds(), test.want)
			}
		})
	}
}

func TestCallThatLooksLikeAnAcquire(t *testing.T) {
	const body = `() (*File, error)) error { a, err := %s(); if err != nil { return err }; a.Read(); return nil }`
	_, _, v := rule(t, "func f(open func"+fmt.Sprintf(body, "open"))
	if v.Answer() != finding.Reported || v.Grounds() != assumption.LooksLikeAcquire {
		t.Errorf("named open: the answer is %v, assuming %q", v.Answer(), v.Grounds())
	}
	p := flowtest.New(t, "func f(find func"+fmt.Sprintf(body, "find"))
	if verdicts := p.Judge.Verdicts(p.Judge.Rule(p.Func("f"))); len(verdicts) > 0 {
		t.Errorf("named find: %d verdicts, want none", len(verdicts))
	}
}

// describe gives the pair of an acquire, where its handle is, and which results are zero when it is owed.
func describe(a summary.Acquire) string {
	text := a.Pair
	if a.On != nil {
		text += " on " + a.On.String()
	}
	for _, yield := range a.Cases {
		for _, holder := range yield.Holders {
			text += " in " + holder.String()
		}
		for _, c := range yield.Guard {
			if c.Root == summary.Result && c.Range.IsZero() {
				text += fmt.Sprintf(" if !result%d", c.Index)
			}
		}
	}
	if a.Maybe {
		text += " maybe"
	}
	return text
}

func TestAcquires(t *testing.T) {
	const holder = "type S struct{ mu Mutex; r *Ref }; func (s *S) Close() error { s.r.Release(); return nil }\n"
	for _, test := range []struct{ name, source, want string }{
		{"released", opens + `return nil, a.Close() }`, ""},
		{"handed over", `var last *Ref; func f() *Ref { last = NewRef(); return last }`, ""},
		{"returned", opens + `return a, nil }`, "file in result0 if !result1"},
		{"returned, and lost on another path", opens + `if a.Read() < 0 { return nil, failure() }; return a, nil }`,
			"file in result0 if !result1"},
		{"in a field of the result", holder + `func f() *S { return &S{r: NewRef()} }`, "ref in result0^.r"},
		{"in a field of an argument", holder + `func f(s *S) { s.r = NewRef() }`, "ref in arg0^.r"},
		{"or one that exists", `func f(old *Ref) *Ref { if choice() { return old }; return NewRef() }`, "ref in result0 maybe"},
		{"a lock", holder + `func (s *S) f() { s.mu.Lock() }; func (s *S) g() { s.mu.Unlock() }`, "mutex on &arg0^.mu"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, ruling, _ := rule(t, test.source)
			var got []string
			for _, a := range ruling.Acquires {
				got = append(got, describe(a))
			}
			if got := strings.Join(got, "; "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestHiddenFromImporters(t *testing.T) {
	const holder = "type S struct{ r *Ref }; func (s *S) Close() error { s.r.Release(); return nil }\n"
	for source, want := range map[string]assumption.Set{
		`func f() *S { return &S{NewRef()} }`: 0,
		`func f(s *S) { s.r = NewRef() }`:     assumption.FieldReleased,
	} {
		p, ruling, _ := rule(t, holder+source)
		if got := p.Judge.HiddenFromImporters(ruling.Acquires[0]); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestExitsAreListedOnRequest(t *testing.T) {
	p := flowtest.New(t, "func f() { r := NewRef()\n if choice() { return }\n if choice() { return }\n r.Release() }")
	for listsExits, want := range map[bool][]int{false: nil, true: {2, 3}} {
		jd := judge.New(p.Explorer, listsExits)
		var lines []int
		for _, exit := range jd.Verdicts(jd.Rule(p.Func("f")))[0].Reports[0].Exits {
			lines = append(lines, p.Line(exit.End))
		}
		if !slices.Equal(lines, want) {
			t.Errorf("listsExits = %t: exits on the lines %v, want %v", listsExits, lines, want)
		}
	}
}

func TestSurplusCountIsReportedOnce(t *testing.T) {
	p := flowtest.New(t, "func f() { r := NewRef()\n r.Retain()\n r.Release() }")
	var lines []int
	for _, v := range p.Judge.Verdicts(p.Judge.Rule(p.Func("f"))) {
		for _, r := range v.Reports {
			lines = append(lines, p.Line(r.At))
		}
	}
	if !slices.Equal(lines, []int{1}) {
		t.Errorf("reports on the lines %v, want one at the first acquire", lines)
	}
}
