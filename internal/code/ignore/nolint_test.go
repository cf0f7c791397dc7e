package ignore

import (
	"fmt"
	"testing"

	"github.com/pairlint/pairlint/rules"
)

func TestPeersNameRealPairs(t *testing.T) {
	for linter, pairs := range peers {
		for _, pair := range pairs {
			// A rule file may disable only what exists.
			if _, err := rules.Parse("", fmt.Appendf(nil, "version = 1\ndisable = [%q]", pair)); err != nil {
				t.Errorf("%s: %v", linter, err)
			}
		}
	}
}
