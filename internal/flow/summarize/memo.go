package summarize

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/scan"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// A Memo has the runs for the inputs of one function, from one pass over its cycle of calls to the next. Late passes only
// add inputs, so a run is made again only if the scan has seen more done to its input. The zero Memo is empty.
type Memo struct{ runs []run }

// A run is what following one release of an input has shown.
type run struct {
	use           *scan.InputUse
	key           summary.Release
	cases         []summary.Case
	releasesFirst bool
	spent         int
}

// recall returns the run for a release of an input, and calls follow if there is none.
func (m *Memo) recall(use *scan.InputUse, key summary.Release, follow func() run) run {
	i := slices.IndexFunc(m.runs, func(r run) bool { return r.key == key && isSameUse(r.use, use) })
	if i < 0 {
		r := follow()
		r.use, r.key = use, key
		i, m.runs = len(m.runs), append(m.runs, r)
	}
	return m.runs[i]
}

func isSameUse(a, b *scan.InputUse) bool {
	sameCalls := len(a.ReleasedAt) == len(b.ReleasedAt) && slices.Equal(a.Surely, b.Surely) && slices.Equal(a.Retains, b.Retains)
	return a.Place.Equal(b.Place) && sameCalls && a.Uneven == b.Uneven && a.Asserts == b.Asserts && a.Effect.Equal(b.Effect)
}
