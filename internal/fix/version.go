package fix

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/fix/rewrite"
	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/internal/report/finding"
)

// A function is a top-level declaration that has leaks.
type function struct {
	file       *file
	index      int // among the declarations of the file
	pos        token.Pos
	start, end int // in the file as it was read
	best       *version
}

// A version is a text of a function. Offsets in it count from its start.
type version struct {
	text     string
	needs    site.Needs
	messages []string
	doubts   []string
	targets  []target
	mended   []int              // the numbers of the findings that the edits were for
	aimedAt  verdict.Obligation // by the last proposal
	exam     *examination
	refused  []string // the texts that were tried and are no better
}

// A target is an acquire that a finding is about.
type target struct {
	leak   int // the number of the finding
	offset int // of the call's parenthesis
}

func isLeak(r verdict.Report) bool { return r.Check == finding.Leak || r.Check == finding.PanicLeak }

// offset returns where the call of an instruction is, or -1 if it is none.
func (v *version) offset(instr ssa.Instruction) int {
	if call, ok := instr.(*ssa.Call); ok && contains(v.exam.Decl, call.Pos()) {
		return int(call.Pos() - v.exam.Decl.Pos())
	}
	return -1
}

// aim makes targets of the leaks of the finding at an offset. It stands for all those on the rest of its line.
func (v *version) aim(leak, start int) {
	for _, judged := range v.exam.verdicts {
		for _, r := range judged.Reports {
			if at := v.offset(r.At); isLeak(r) && at >= start && !strings.Contains(v.text[start:at], "\n") {
				v.targets = append(v.targets, target{leak, at})
			}
		}
	}
}

// leaking returns the verdicts that have a leak at t.
func (v *version) leaking(t target) []verdict.Verdict {
	return slices.DeleteFunc(slices.Clone(v.exam.verdicts), func(judged verdict.Verdict) bool {
		return !slices.ContainsFunc(judged.Reports, func(r verdict.Report) bool { return isLeak(r) && v.offset(r.At) == t.offset })
	})
}

// removed returns the findings of which no leak is left.
func (v *version) removed() []int {
	var leaks []int
	for _, t := range v.targets {
		left := slices.ContainsFunc(v.targets, func(u target) bool { return u.leak == t.leak && len(v.leaking(u)) > 0 })
		if !left && len(v.messages) > 0 {
			leaks = append(leaks, t.leak)
		}
	}
	return leaks
}

func (v *version) proposals(unsafe bool) []rewrite.Proposal {
	var all []rewrite.Proposal
	for _, t := range v.targets {
		for _, judged := range v.leaking(t) {
			all = append(all, rewrite.Propose(&v.exam.Function, judged)...)
		}
	}
	slices.SortStableFunc(all, rewrite.Compare)
	return slices.DeleteFunc(all, func(p rewrite.Proposal) bool { return p.Doubt != "" && !unsafe })
}

// after returns v with the edits of p, unless they overlap or have been tried.
func (v *version) after(p rewrite.Proposal) (*version, bool) {
	text, err := syntax.Apply(v.text, p.Edits)
	if err != nil || slices.Contains(v.refused, text) {
		return nil, false
	}
	next := &version{text: text, needs: v.needs.And(p.Needs), messages: append(slices.Clip(v.messages), p.Message), aimedAt: p.For}
	if next.doubts = v.doubts; p.Doubt != "" {
		next.doubts = append(slices.Clip(v.doubts), p.Doubt)
	}
	for _, t := range v.targets {
		if t.offset == v.offset(p.For.At) {
			next.mended = append(slices.Clip(v.mended), t.leak)
		}
		next.targets = append(next.targets, target{t.leak, syntax.Shift(t.offset, p.Edits)})
	}
	return next, true
}

// A flaw is a report or an undecided obligation, named so that edits do not change it.
type flaw struct{ check, pair, callee string }

func (v *version) flaws() map[flaw]int {
	flaws := map[flaw]int{}
	for _, judged := range v.exam.verdicts {
		if judged.Answer() == finding.Undecided {
			flaws[flaw{"", judged.Pair.Name, judged.Callee}]++
		}
		for _, r := range judged.Reports {
			flaws[flaw{r.Check, r.Pair.Name, r.Callee}]++
		}
	}
	return flaws
}

// improves reports whether v has lost a leak of the kind it was aimed at, and gained no flaw.
func (v *version) improves(old *version) bool {
	was, is := old.flaws(), v.flaws()
	for f, n := range is {
		if n > was[f] {
			return false
		}
	}
	leaks := func(flaws map[flaw]int) int {
		pair, callee := v.aimedAt.Pair.Name, v.aimedAt.Callee
		return flaws[flaw{finding.Leak, pair, callee}] + flaws[flaw{finding.PanicLeak, pair, callee}]
	}
	return leaks(is) < leaks(was)
}
