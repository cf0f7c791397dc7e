package lint

import (
	"cmp"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/report"
)

// Fault is the category of the diagnostic that says that the analysis is incomplete.
const Fault = "fault"

// Diagnostic returns f as "check: message", with its fix and without its path.
func (f *Finding) Diagnostic() analysis.Diagnostic {
	return analysis.Diagnostic{
		Pos: f.raw.Pos, End: f.raw.End, Category: f.Check, Message: f.Check + ": " + report.Printable(f.Message),
		SuggestedFixes: f.suggested,
	}
}

// Related returns the path of f.
func (f *Finding) Related() []analysis.RelatedInformation {
	var related []analysis.RelatedInformation
	for _, step := range f.raw.Path {
		related = append(related, analysis.RelatedInformation{Pos: cmp.Or(step.Pos, f.raw.Pos), Message: report.Printable(step.Text)})
	}
	return related
}

// ReportFaults reports each fault at the package clause.
func (r *Result) ReportFaults(pass *analysis.Pass) {
	for _, fault := range r.Faults {
		message := Fault + ": the analysis is incomplete: " + report.PrintableLines(fault)
		pass.Report(analysis.Diagnostic{Pos: r.clause, Category: Fault, Message: message})
	}
}
