package judge

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// describeRelease tells the callers of a function how to release the handle at a place in its result.
func (j *judgement) describeRelease(a *summary.Acquire, at summary.Place) {
	pair := j.Site.Pair
	t := j.Fn.Signature.Results().At(at.Index).Type()
	offered, effect := j.Owners.ReleaseOffered(t, at, pair)
	a.Release, a.Effect = offered.String(), effect
	if a.Release == "" {
		a.Release = j.Owners.ReleaserOf(j.Fn, at, pair)
	}
	if a.Release != "" && a.Release[0] == '.' || a.Release == summary.CallText || pair.ByCall {
		return
	}
	a.Wrapper = j.Owners.WrapperOf(t, at, pair)
	if inner := j.Site.Acquire; a.Wrapper == "" && inner != nil && passesOn(inner, at) {
		a.Wrapper = inner.Wrapper
	}
}

// passesOn reports whether the handle is at the same place in a result as it was in that of the acquire.
func passesOn(inner *summary.Acquire, at summary.Place) bool {
	return slices.ContainsFunc(inner.Cases[0].Holders, func(h summary.Place) bool {
		h.Index = at.Index
		return h.Equal(at)
	})
}
