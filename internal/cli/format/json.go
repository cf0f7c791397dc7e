package format

import (
	"encoding/json"
	"io"
	"path/filepath"
	"strings"

	"github.com/pairlint/pairlint/internal/report"
)

// jsonVersion changes when a field is removed or changes its meaning, and not
// when one is added.
const jsonVersion = 1

type jsonReport struct {
	Version  int              `json:"version"`
	Tool     string           `json:"tool"`
	Complete bool             `json:"complete"`
	Findings []report.Finding `json:"findings"`
	Errors   []string         `json:"errors"`
	Warnings []string         `json:"warnings"`
}

// JSON writes one object. Its arrays are never null.
func JSON(w io.Writer, r *report.Report) error {
	out := jsonReport{
		Version: jsonVersion, Tool: "pairlint " + r.Version, Complete: len(r.Errors) == 0,
		Findings: []report.Finding{}, Errors: append([]string{}, r.Errors...), Warnings: append([]string{}, r.Warnings...),
	}
	for _, f := range r.Findings {
		f.Start, f.End = slashed(f.Start, r.Dir), slashed(f.End, r.Dir)
		f.Path = append([]report.Step{}, f.Path...)
		for i := range f.Path {
			f.Path[i].Position = slashed(f.Path[i].Position, r.Dir)
		}
		if f.UnsafeFix = nil; f.Fix != nil {
			fix := *f.Fix
			fix.Touches = nil
			fix.File, f.Fix = filepath.ToSlash(report.Relative(r.Dir, fix.File)), &fix
		}
		out.Findings = append(out.Findings, f)
	}
	var text strings.Builder
	enc := json.NewEncoder(&text)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	if err := enc.Encode(out); err != nil {
		return err
	}
	_, err := io.WriteString(w, report.PrintableJSON(text.String()))
	return err
}

func slashed(p report.Position, dir string) report.Position {
	p.File = filepath.ToSlash(p.From(dir).File)
	return p
}
