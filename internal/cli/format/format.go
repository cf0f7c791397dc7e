// Package format writes a report in each of the output formats.
//
// File names and source text are untrusted: every format escapes them.
package format

import (
	"bufio"
	"fmt"
	"io"

	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/rules"
)

// A Writer writes the findings of a report.
type Writer func(io.Writer, *report.Report) error

// Named returns the writer for a value of -format.
func Named(name string) (Writer, error) {
	switch name {
	case "text":
		return Text, nil
	case "json":
		return JSON, nil
	case "sarif":
		return SARIF, nil
	case "github":
		return GitHub, nil
	}
	return nil, rules.Unknown("format", name, []string{"text", "json", "sarif", "github"})
}

// Text writes each finding as one line, with its path indented below it.
func Text(w io.Writer, r *report.Report) error {
	out := bufio.NewWriter(w)
	for _, f := range r.Findings {
		text := report.Aside(report.Printable(f.Message) + f.PathText(r.Dir))
		fmt.Fprintf(out, "%s: %s: %s\n", f.Start.From(r.Dir), f.Check, text)
	}
	return out.Flush()
}
