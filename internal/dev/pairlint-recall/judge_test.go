package main

import (
	"context"
	"errors"
	"go/token"
	"go/types"
	"slices"
	"testing"

	"github.com/pairlint/pairlint/internal/report"
)

func TestAttribution(t *testing.T) {
	at := func(check, file string, line int) report.Finding {
		return report.Finding{Check: check, Start: report.Position{File: file, Line: line}}
	}
	old := at(leak, "old.go", 1)
	// Each letter is a deletion, and says what it causes.
	lint := func(_ context.Context, deleted []*release) ([]report.Finding, error) {
		findings := []report.Finding{old}
		for _, r := range deleted {
			own, caller := at(leak, "a.go", r.line), at(panicLeak, "caller.go", r.line)
			switch r.pair {
			case "o":
				findings = append(findings, own)
			case "c":
				findings = append(findings, caller)
			case "b":
				findings = append(findings, own, caller)
			case "d":
				findings = append(findings, at("directive", "a.go", r.line))
			case "!":
				return nil, errors.New("crash")
			}
		}
		return findings, nil
	}
	cases := []struct {
		name, deletions string
		want            string // + is reported, - is missed, and ? has no verdict
		runs            int
	}{
		{"in their own functions", "o.o.", "+-+-", 1},
		{"no leak", "d.", "--", 1},
		{"in a caller", "..c.", "--+-", 5},
		{"in a caller, beside one with a verdict", "oc", "++", 2},
		{"in both", "b...", "+---", 2},
		{"a run fails", "o.!o", "+-?+", 5},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			batch := population(c.deletions)
			object := types.NewFunc(token.NoPos, types.NewPackage("p", "p"), "f", nil)
			for _, r := range batch {
				r.fn = &function{object: object, file: &file{name: "a.go"}, first: r.line, last: r.line}
			}
			j := &judge{before: []report.Finding{old}, lint: lint}
			err := j.settle(t.Context(), batch)
			got := slices.Repeat([]byte{'?'}, len(batch))
			for _, v := range j.verdicts {
				got[v.line] = map[bool]byte{true: '+', false: '-'}[v.reported]
			}
			if string(got) != c.want || j.runs != c.runs {
				t.Errorf("got %s in %d runs, want %s in %d", got, j.runs, c.want, c.runs)
			}
			if (err != nil) != slices.Contains(got, '?') {
				t.Errorf("got %s with the error %v", got, err)
			}
		})
	}
}
