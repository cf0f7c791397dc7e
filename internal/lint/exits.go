package lint

import (
	"slices"

	"github.com/pairlint/pairlint/internal/report/finding"
)

// dropPanics removes the panics from the exits of a leak, if a panic-leak is not wanted there.
func dropPanics(f *finding.Finding, wanted func(*finding.Finding) bool) {
	isPanic := func(e finding.Exit) bool { return e.Check == finding.PanicLeak }
	asPanic := *f
	asPanic.Check = finding.PanicLeak
	if slices.ContainsFunc(f.Exits, isPanic) && !wanted(&asPanic) {
		f.Exits = slices.DeleteFunc(f.Exits, isPanic)
	}
}

// pointAt makes both forms of f show one of its exits.
func (f *Finding) pointAt(exit int) {
	if f.PointAt(exit) {
		e := f.raw.Exits[exit]
		f.raw.Path = append(slices.Clone(f.raw.Path[:len(f.Path)-1]), e.Step)
		f.raw.Check, f.raw.Message = e.Check, e.Message
	}
}
