package explore

import (
	"fmt"
	"slices"

	"example.com/sample/ledger"
	"example.com/sample/oracle"
)

// compare runs a function before and after its repair on the same choices. All
// that may differ is that the second run also releases what the first one lost.
func (r *report) compare(c Case) {
	run(c.Original)
	ledger.Note('c', oracle.Made())
	before, harm, lost := ledger.Events, ledger.Harm, map[int]bool{}
	for _, e := range before {
		lost[e.Value] = ledger.IsLost(ledger.ID(e.Value))
	}
	oracle.Again()
	run(c.Run)
	ledger.Note('c', oracle.Made())

	rest := before
	extra := slices.DeleteFunc(slices.Clone(ledger.Events), func(e ledger.Event) bool {
		if len(rest) > 0 && e == rest[0] {
			rest = rest[1:]
			return true
		}
		return e.Kind == ledger.Released && lost[e.Value]
	})
	if len(extra)+len(rest) > 0 && r.Changed == "" {
		r.Changed = describe(before) + " became " + describe(ledger.Events)
	}
	if ledger.Harm > harm && r.Harmed == "" {
		r.Harmed = describe(ledger.Events)
	}
}

func describe(events []ledger.Event) (text string) {
	for _, e := range events {
		text += fmt.Sprintf("%c%d ", e.Kind, e.Value)
	}
	return text
}
