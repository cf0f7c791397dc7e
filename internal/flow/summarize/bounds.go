package summarize

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// CutShort returns the summary of fn for when a cycle of calls has not settled what it does to its inputs: a copy
// of sum in which each parameter that may be released or kept is also unseen, and so undecided in callers.
func (z *Summarizer) CutShort(fn *ssa.Function, sum *summary.Function) *summary.Function {
	cut := *sum
	cut.Subjects = slices.Clone(sum.Subjects)
	for i, param := range fn.Params {
		if ir.CanHold(param.Type(), false) && !z.Model.OnlyBorrows(param.Type()) && z.First.Of(fn).CanMove(i) {
			place := summary.Place{Root: summary.Param, Index: i}
			unseen := summary.Subject{Place: place, Cases: []summary.Case{{Effect: summary.Effect{Unseen: true}}}}
			cut.Subjects = append(cut.Subjects, unseen)
		}
	}
	return &cut
}

const (
	// maxSubjects bounds the inputs of which a summary says what becomes of them, since each is applied at every call.
	// The rest are unseen, so a handle that is in one is undecided.
	maxSubjects = 40
	// maxUnseen bounds those that are unseen at their own places. Each would become several more in each caller.
	maxUnseen = 8
)

// fewer bounds a list of subjects. Releases stay first. The rest are unseen, and if those
// are many, each with all under the first field or element on its way.
func fewer(subjects []summary.Subject) []summary.Subject {
	var seen, unseen []summary.Subject
	for _, s := range subjects {
		if isOnlyUnseen(s) {
			unseen = append(unseen, s)
		} else {
			seen = append(seen, s)
		}
	}
	if len(seen) <= maxSubjects && len(unseen) <= maxUnseen {
		return subjects
	}
	if len(seen) > maxSubjects {
		slices.SortStableFunc(seen, func(a, b summary.Subject) int { return cmp.Compare(rank(a), rank(b)) })
		seen, unseen = slices.Clone(seen[:maxSubjects]), append(unseen, seen[maxSubjects:]...)
	}
	for _, s := range unseen {
		seen = withUnseen(seen, firstPartOf(s.Place))
	}
	return seen
}

func isOnlyUnseen(s summary.Subject) bool {
	e := summary.Unite(s.Cases)
	e.Unseen = false
	return e.IsZero() && !s.Asserts
}

func rank(s summary.Subject) int {
	depth := s.Place.Depth()
	if depth > 0 && summary.Unite(s.Cases).Delta == 0 {
		return summary.MaxDepth + depth
	}
	return depth
}

// firstPartOf returns the first field or element on the way to a place, or the place if there is none.
func firstPartOf(place summary.Place) summary.Place {
	if i := slices.IndexFunc(place.Path, func(s summary.Step) bool { return s.Kind == summary.Field || s.Kind == summary.Element }); i >= 0 {
		place.Path, place.Address = place.Path[:i+1], false
	}
	return place
}

// withUnseen makes the subject at a place unseen, or adds one that is.
func withUnseen(subjects []summary.Subject, place summary.Place) []summary.Subject {
	unseen := summary.Effect{Unseen: true}
	i := slices.IndexFunc(subjects, func(s summary.Subject) bool { return s.Place.Equal(place) })
	if i < 0 {
		return append(subjects, summary.Subject{Place: place, Cases: []summary.Case{{Effect: unseen}}})
	}
	if e := summary.Unite(subjects[i].Cases); !e.Unseen || len(subjects[i].Cases) > 1 {
		subjects[i].Cases = []summary.Case{{Effect: e.Unite(unseen)}}
	}
	return subjects
}
