package doubt

import (
	"github.com/pairlint/pairlint/internal/fix/site"
)

// This file asks whether the text of a release means the same wherever it is evaluated.
// A defer evaluates it early, and a release at an exit late:
//
//	t.current.mu.Lock()
//	t.reset() // t.current.mu is now another lock

// ofOperands asks whether a copy of the release is given what it should be.
func ofOperands(s *site.Site, exits []site.Exit) string {
	if extra := s.Release.Extra; extra != nil {
		return "the release's argument " + s.Source(extra) + " may not fit every path"
	}
	for _, e := range exits {
		if link := s.ChangingLink(e.State); link != "" && s.Keyed {
			return link + " may be something else by the time of the release"
		}
	}
	return ""
}
