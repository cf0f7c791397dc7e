package verdict_test

import (
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/internal/report/finding"
)

func TestAnswerAndGrounds(t *testing.T) {
	const excuse, suspicion = assumption.NewOwner | assumption.ErrorIsSet, assumption.LooksLikeAcquire
	leak := []verdict.Report{{Check: finding.Leak}}
	tests := []struct {
		name    string
		verdict verdict.Verdict
		answer  finding.Answer
		grounds assumption.Set
	}{
		{"nothing to say", verdict.Verdict{}, finding.Released, 0},
		{"a suspicion excuses nothing", verdict.Verdict{Assumed: suspicion}, finding.Released, 0},
		{"an excuse", verdict.Verdict{Assumed: excuse | suspicion}, finding.Assumed, excuse},
		{"undecided comes before assumed", verdict.Verdict{Undecided: "why", Assumed: excuse}, finding.Undecided, 0},
		{"reported comes before undecided", verdict.Verdict{Reports: leak, Undecided: "why"}, finding.Reported, 0},
		{"a report rests on suspicions", verdict.Verdict{Reports: leak, Assumed: excuse | suspicion}, finding.Reported, suspicion},
	}
	for _, test := range tests {
		if answer, grounds := test.verdict.Answer(), test.verdict.Grounds(); answer != test.answer || grounds != test.grounds {
			t.Errorf("%s: got %s {%v}, want %s {%v}", test.name, answer, grounds, test.answer, test.grounds)
		}
	}
}

func TestIsLeak(t *testing.T) {
	for check, want := range map[string]bool{
		finding.Leak: true, finding.PanicLeak: true,
		finding.DoubleRelease: false, finding.UseAfterRelease: false, finding.WrongRelease: false,
	} {
		if got := verdict.IsLeak(verdict.Report{Check: check}); got != want {
			t.Errorf("IsLeak(%s) = %t", check, got)
		}
	}
}

func TestInSourceLeavesOnlyTheLiteralsOfCgo(t *testing.T) {
	p := flowtest.New(t, `
func wrapped(f *File) { func() { _cgo0 := f; _cgo0.Close() }() }
func written(f *File) { func() { g := f; g.Close() }() }`)
	for name, leaves := range map[string]bool{"wrapped": true, "written": false} {
		fn := p.Func(name)
		outer, inner := flowtest.Instrs[*ssa.Call](fn)[0], flowtest.Instrs[*ssa.Call](fn.AnonFuncs[0])[0]
		want := inner
		if leaves {
			want = outer
		}
		if got := verdict.InSource(inner); got != want {
			t.Errorf("%s: the call in the literal stands for %v, want %v", name, got, want)
		}
		if got := verdict.InSource(outer); got != outer {
			t.Errorf("%s: the call of the literal stands for %v", name, got)
		}
	}
}
