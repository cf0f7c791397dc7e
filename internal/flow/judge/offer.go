package judge

import (
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// describeRelease tells the callers of a function how to release the handle at a place in its result.
func (j *judgement) describeRelease(a *summary.Acquire, at summary.Place) {
	pair := j.Site.Pair
	t := j.Fn.Signature.Results().At(at.Index).Type()
	offered, effect := j.owners.ReleaseOffered(t, at, pair)
	a.Release, a.Effect = offered.String(), effect
	if a.Release == "" {
		a.Release = j.owners.ReleaserOf(j.Fn, at, pair)
	}
	releasesItself := strings.HasPrefix(a.Release, ".") || a.Release == summary.CallText
	if releasesItself || pair.ByCall {
		return
	}
	a.Wrapper = j.owners.WrapperOf(t, at, pair)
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
