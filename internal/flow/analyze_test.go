package flow_test

import (
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow"
	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/report/finding"
)

// answers returns the answer for the one obligation of each function that has any.
func answers(t *testing.T, out flow.Output) map[string]finding.Answer {
	t.Helper()
	for _, fault := range out.Faults {
		t.Errorf("fault in %v: %s", fault.Func, fault.Message)
	}
	found := map[string]finding.Answer{}
	for _, v := range out.Verdicts {
		found[v.Func.Name()] = v.Answer()
	}
	return found
}

func summaries(out flow.Output) map[string]string {
	found := map[string]string{}
	for fn, sum := range out.Summaries {
		found[fn.Name()] = sum.String()
	}
	return found
}

const sample = `
func Make() *Ref { return NewRef() }
func Drop(r *Ref) { r.Release() }
func hidden(r *Ref) { r.Release() }

func released() { r := Make(); defer Drop(r) }
func leaks() { r := Make(); if choice() { return }; Drop(r) }
func lends(sink func(*Ref)) { sink(NewRef()) }
func sends(ch chan *Ref) { ch <- NewRef() }
func flagged(m *Mutex, on bool) { if on { m.Lock() }; choice(); if on { m.Unlock() } }
`

func TestFourAnswers(t *testing.T) {
	got := answers(t, flow.Analyze(flowtest.New(t, sample).Input))
	want := map[string]finding.Answer{
		"Make": finding.Released, "released": finding.Released, "flagged": finding.Released,
		"leaks": finding.Reported, "lends": finding.Undecided, "sends": finding.Assumed,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestExamineJudgesOnlyWhatItNeeds(t *testing.T) {
	p := flowtest.New(t, sample)
	p.Input.Examine = func(fn *ssa.Function) bool { return fn == p.Func("leaks") }
	got := answers(t, flow.Analyze(p.Input))
	if want := map[string]finding.Answer{"Make": finding.Released, "leaks": finding.Reported}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

const cycles = `
func Ping(r *Ref, n int) { if n == 0 { r.Release(); return }; Pong(r, n-1) }
func Pong(r *Ref, n int) { Pang(r, n) }
func Pang(r *Ref, n int) { Ping(r, n) }
func Idle(r *Ref) { if choice() { Idle(r) } }
func Even() *Ref { if choice() { return NewRef() }; return Odd() }
func Odd() *Ref { return Even() }

func viaPing(n int) { Ping(NewRef(), n) }
func viaPong(n int) { Pong(NewRef(), n) }
func viaIdle() { Idle(NewRef()) }
func dropsOdd() { Odd() }
func releasesOdd() { Odd().Release() }
`

func TestCyclesReachAFixedPoint(t *testing.T) {
	want := map[string]finding.Answer{
		// The release is found all round the cycle, but is not shown to happen on every path.
		"viaPing": finding.Assumed, "viaPong": finding.Assumed,
		"Even": finding.Released, "Odd": finding.Released,
		"viaIdle": finding.Reported, "dropsOdd": finding.Reported, "releasesOdd": finding.Released,
	}
	// Whichever function is asked for first, the cycle is entered there.
	lines := strings.Split(strings.TrimSpace(cycles), "\n")
	for first := range lines {
		source := strings.Join(slices.Concat(lines[first:], lines[:first]), "\n")
		if got := answers(t, flow.Analyze(flowtest.New(t, source).Input)); !maps.Equal(got, want) {
			t.Errorf("from %q: got %v, want %v", lines[first], got, want)
		}
	}
}

func TestSummariesOnlyExportsTheSame(t *testing.T) {
	in := flowtest.New(t, sample+cycles).Input
	in.Callable = (*types.Func).Exported
	full := flow.Analyze(in)
	in.SummariesOnly = true
	only := flow.Analyze(in)

	got := summaries(only)
	if want := summaries(full); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got["Make"] == "" || got["Drop"] == "" || got["hidden"] != "" {
		t.Errorf("want Make and Drop, and not hidden: %v", got)
	}
	if _, isJudged := answers(t, only)["leaks"]; isJudged || only.Steps >= full.Steps {
		t.Errorf("leaks is judged: %t, in %d steps against %d", isJudged, only.Steps, full.Steps)
	}
}

func TestFaultIsContained(t *testing.T) {
	p := flowtest.New(t, sample)
	p.Input.Trace = func(fn *ssa.Function) func(string) {
		if fn == p.Func("sends") {
			panic("broken")
		}
		return nil
	}
	out := flow.Analyze(p.Input)
	if len(out.Faults) != 1 || out.Faults[0].Func != p.Func("sends") || !strings.HasPrefix(out.Faults[0].Message, "broken\n") {
		t.Fatalf("got the faults %v", out.Faults)
	}
	out.Faults = nil
	if got := answers(t, out); got["sends"] != "" || got["leaks"] != finding.Reported {
		t.Errorf("want all but sends judged: %v", got)
	}
}

func TestTrace(t *testing.T) {
	p := flowtest.New(t, sample+"func traced() { r := Make(); if choice() { choice() }; if choice() { return }; Drop(r) }")
	plain := flow.Analyze(p.Input)
	var lines []string
	p.Input.Trace = func(fn *ssa.Function) func(string) {
		if fn != p.Func("traced") {
			return nil
		}
		return func(line string) { lines = append(lines, line) }
	}
	if out := flow.Analyze(p.Input); out.Steps != plain.Steps || !maps.Equal(answers(t, out), answers(t, plain)) {
		t.Errorf("tracing changes the analysis: %d steps against %d", out.Steps, plain.Steps)
	}

	kinds := []string{"run example.com/p.traced ", "admitted: traced ", "merged: traced ", "outcome: "}
	seen := map[int]bool{}
	for _, line := range lines {
		kind := slices.IndexFunc(kinds, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
		if seen[kind] = true; kind < 0 || strings.Contains(line, "\n") {
			t.Errorf("unexpected line %q", line)
		}
	}
	if len(seen) != len(kinds) || !strings.HasPrefix(lines[0], kinds[0]) {
		t.Errorf("want a run, and then lines of each kind:\n%s", strings.Join(lines, "\n"))
	}
}
