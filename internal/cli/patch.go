package cli

import (
	"bytes"
	"crypto/rand"
	"fmt"

	"github.com/pairlint/pairlint/internal/cli/patch"
	"github.com/pairlint/pairlint/internal/report"
)

// printPatch prints the diff of files. An escaped patch would not apply, so its text is exact wherever a program may
// read it. GitHub Actions is told to take no commands from it, in lines that git apply and patch pass over.
func (c *command) printPatch(files []patch.File) error {
	var diff bytes.Buffer
	if err := patch.Diff(&diff, c.dir, files); err != nil {
		return err
	}
	text := diff.String()
	switch {
	case isTerminal(c.stdout):
		text = report.PrintableLines(text)
	case report.InActions() && report.HasCommand(diff.Bytes()):
		// The lines go with the patch, since the runner reads standard error in no order with it.
		text = fmt.Sprintf("::stop-commands::%s\n%s::%[1]s::\n", rand.Text(), text)
	}
	_, err := fmt.Fprint(c.stdout, text)
	return err
}
