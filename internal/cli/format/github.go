package format

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/pairlint/pairlint/internal/report"
)

var (
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub writes each finding as a workflow command, which GitHub Actions shows
// as an annotation. Files are named from the top of the repository.
func GitHub(w io.Writer, r *report.Report) error {
	out := bufio.NewWriter(w)
	for _, f := range r.Findings {
		// An annotation of several lines can have no columns.
		extent := fmt.Sprintf("col=%d", f.Start.Column)
		if f.End.Line > f.Start.Line {
			extent = fmt.Sprintf("endLine=%d", f.End.Line)
		} else if f.End.Column > f.Start.Column {
			extent += fmt.Sprintf(",endColumn=%d", f.End.Column)
		}
		fmt.Fprintf(out, "::error file=%s,line=%d,%s,title=pairlint %s::%s\n",
			report.Printable(githubProperty.Replace(slashed(f.Start, r.Root).File)), f.Start.Line, extent, f.Check,
			githubData.Replace(report.Printable(f.Message)+f.PathText(r.Root)))
	}
	return out.Flush()
}
