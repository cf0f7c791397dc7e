package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/report/checkdoc"
	"github.com/pairlint/pairlint/rules"
)

// explain prints the explanation of each check, or with none a line on all of them.
func (c *command) explain(checks []string) error {
	var texts []string
	for _, check := range checks {
		if !slices.Contains(checkdoc.Checks, check) {
			return rules.Unknown("check", check, checkdoc.Checks)
		}
		texts = append(texts, check+": "+checkdoc.Text(check))
	}
	text := strings.Join(texts, "\n")
	if len(checks) == 0 {
		for _, check := range checkdoc.Checks {
			text += fmt.Sprintf("%-18s %s\n", check, checkdoc.Summary(check))
		}
	}
	_, err := fmt.Fprint(c.stdout, text)
	return err
}
