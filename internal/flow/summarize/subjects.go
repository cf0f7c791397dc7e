package summarize

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/scan"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// An input is a value that the caller of fn can reach, with what the scan has seen done to it.
type input struct {
	*scan.InputUse
	fn            *ssa.Function
	memo          *Memo
	releasesFirst bool // a run has shown a path that releases it before any acquire
}

// subjectsOf returns one subject for each release of an input. The runs that this takes are charged to allowance.
func (z *Summarizer) subjectsOf(in *input, allowance *int) []summary.Subject {
	keys := slices.Clone(in.Releases)
	for _, key := range in.Retains {
		if !slices.ContainsFunc(keys, func(release summary.Release) bool { return z.undoes(release, key) }) {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		keys = []summary.Release{{}}
	}
	var subjects []summary.Subject
	for _, key := range keys {
		subject := summary.Subject{Place: in.Place, Release: key, Asserts: in.Asserts, Cases: z.casesOf(in, key, allowance)}
		subject.IsDescriptor = in.IsDescriptor
		subject.Borrowed = z.Model.OnlyBorrows(in.Type) && !in.Asserts
		for i := range subject.Cases {
			e := &subject.Cases[i].Effect
			if len(e.Holders) > summary.MaxHolders {
				e.Holders, e.Unseen = nil, true
			}
			if subject.Borrowed {
				e.Escapes, e.Lent, e.Unseen = e.Global, false, false
			}
		}
		if slices.ContainsFunc(subject.Cases, func(c summary.Case) bool { return !c.IsZero() }) {
			subjects = append(subjects, subject)
		}
	}
	return subjects
}

// undoes reports whether the release key undoes the retain that is listed under another.
func (z *Summarizer) undoes(release, retain summary.Release) bool {
	if retain.Kind == summary.ByPair {
		pair := z.Model.Rules.Pair(retain.Name)
		return pair != nil && release != summary.Take && z.Model.IsReleaseOf(pair, release)
	}
	return release == retain
}

// isWorthARun reports whether it can help a caller to know on which ways out the effects on an input happen.
func (z *Summarizer) isWorthARun(in *input, key summary.Release, retained bool) bool {
	isReleased := z.Model.IsRealRelease(key) && (key != summary.Call || in.Place.Depth() == 0) // a function in a field is a hook
	switch {
	case !isReleased:
		return in.mayBeKeptOnSuccess()
	case retained, slices.Contains(in.Surely, key):
		return true
	}
	// A release that is a guess on every path stays one.
	return in.Place.Depth() == 0 && in.Place.Root != summary.Global && !in.isInReceiver()
}

// mayBeKeptOnSuccess reports whether an argument is kept by a function that can fail, and so may leave it to the caller:
//
//	func (p *Pool) add(f *os.File) error
func (in *input) mayBeKeptOnSuccess() bool {
	isData := in.Type != nil && (!ir.CanHold(in.Type, false) || ir.IsBytes(in.Type))
	isKept := in.Place.Depth() == 0 && !in.Effect.IsZero()
	return isKept && !isData && ir.ReportsFailure(in.fn)
}

// isInReceiver reports whether the input is the receiver, or a part of it.
func (in *input) isInReceiver() bool { return in.Place.Root == summary.Param && !in.isInArgument() }

// isInField reports whether the input is inside an argument. A lock in the argument itself, as &s.mu is, does not count.
func (in *input) isInField() bool {
	if in.Place.Address {
		return in.Place.Depth() > 1
	}
	return in.Place.Depth() > 0
}

// isGivenOver reports whether the input is an argument that a function which releases it on some paths should on all.
// A method need not end its receiver, and calling a function is no release unless its pair says so.
func (in *input) isGivenOver() bool {
	return in.isInArgument() && len(in.Place.Path) == 0 && !ir.IsFunc(in.fn.Params[in.Place.Index].Type())
}

// isInArgument reports whether the input's place starts at a parameter other than the receiver.
func (in *input) isInArgument() bool {
	return in.Place.Root == summary.Param && (in.Place.Index > 0 || in.fn.Signature.Recv() == nil)
}
