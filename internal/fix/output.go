package fix

import (
	"go/format"
	"slices"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/pairlint/pairlint/internal/report"
)

// fixOf returns the edits that turn a function into its best version.
func (p *program) fixOf(fn *function) *report.Fix {
	f, v := fn.file, fn.best
	fix := &report.Fix{File: f.Name, Hash: report.Hash([]byte(f.text)), Message: strings.Join(slices.Compact(slices.Clone(v.messages)), "; ")}
	fix.Doubt = strings.Join(slices.Compact(slices.Clone(v.doubts)), "; ")
	for _, e := range p.header(f, v.needs) {
		fix.Edits = append(fix.Edits, report.Edit(e))
	}
	before, after := f.text[fn.start:fn.end], v.text
	// gofmt aligns a function of one line with its neighbours.
	if formatted(before) == before || !strings.Contains(before, "\n") {
		after = formatted(after)
	}
	for _, e := range udiff.Lines(before, after) {
		fix.Edits = append(fix.Edits, report.Edit{Start: fn.start + e.Start, End: fn.start + e.End, Text: e.New})
	}
	return fix
}

// formatted returns a declaration as gofmt writes it, with the line endings that it has.
func formatted(decl string) string {
	text, err := format.Source([]byte(decl))
	switch {
	case err != nil:
		return decl
	case strings.Contains(decl, "\r\n"):
		return strings.ReplaceAll(string(text), "\n", "\r\n")
	}
	return string(text)
}
