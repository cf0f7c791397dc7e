package lint

import (
	"go/token"
	"path/filepath"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/code/ignore"
	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/fix"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/internal/settings"
)

// Fixes says which fixes to look for. The zero value asks for the safe ones of all findings.
type Fixes struct {
	Unsafe bool
	// Singly asks for a fix of one finding in each function, and not of all together.
	Singly bool
	// Only, if not nil, picks the findings that a fix may touch.
	Only func(*report.Finding) bool
}

// AddFixes gives the findings of r their fixes. It analyses the package several
// times more. The pass must be the one that r came from, and must not have returned.
func (l *Linter) AddFixes(pass *analysis.Pass, r *Result, wanted Fixes) error {
	if len(r.Findings) == 0 {
		return nil
	}
	// A fix covers a whole function, so it must spare what the driver will silence.
	comments := ignore.Collect(r.src, true)
	var leaks []*Finding
	var positions []token.Pos
	for i := range r.Findings {
		f := &r.Findings[i]
		isLeak := f.Check == finding.Leak || f.Check == finding.PanicLeak
		isHidden := f.partlyAccepted || comments.Silences(&f.raw)
		if isLeak && !isHidden && (wanted.Only == nil || wanted.Only(&f.Finding)) {
			leaks, positions = append(leaks, f), append(positions, f.raw.Pos)
		}
	}
	fixes, err := fix.Find(pass, r.src, l.Rules, positions, fix.Options{Unsafe: wanted.Unsafe, Singly: wanted.Singly})
	for i, found := range fixes {
		f := leaks[i]
		f.Fix, f.UnsafeFix = found.Safe, found.Any
		f.suggested = suggest(r.src.File(f.raw.Pos), found.Safe)
	}
	return err
}

// IsForeign reports whether the package of pass is in the standard library, the
// module cache or a vendor directory, where nothing is to be fixed.
func IsForeign(pass *analysis.Pass) bool {
	if pass.Module == nil || pass.Module.Path == "" || len(pass.Files) == 0 {
		return true
	}
	dir := filepath.Dir(pass.Fset.Position(pass.Files[0].Package).Filename)
	return settings.Foreign(dir, pass.Pkg.Path(), pass.Module.Version)
}

// suggest puts the edits in the original file: drivers drop those in cgo's output.
func suggest(file *source.File, fix *report.Fix) []analysis.SuggestedFix {
	if fix == nil {
		return nil
	}
	suggested := analysis.SuggestedFix{Message: fix.Message}
	for _, e := range fix.Edits {
		start := file.Original.FileStart
		suggested.TextEdits = append(suggested.TextEdits, analysis.TextEdit{Pos: start + token.Pos(e.Start), End: start + token.Pos(e.End), NewText: []byte(e.Text)})
	}
	return []analysis.SuggestedFix{suggested}
}
