// Package fix computes the edits that remove leaks.
//
// Package rewrite proposes edits, the most natural first. This package tries
// them: it type-checks the package with the edits in place and analyses the
// function again. A proposal stands only if the leak is gone and nothing else is worse.
package fix

import (
	"fmt"
	"go/token"
	"runtime/debug"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/rules"
)

// Fixes holds the fixes for one finding. Either can be nil.
type Fixes struct {
	Safe *report.Fix
	// Any may be unsafe. It includes the safe edits of its function.
	Any *report.Fix
}

// Options say which fixes to look for.
type Options struct {
	Unsafe bool // those too
	Singly bool // for one finding in each function
}

// Find returns the fixes for the leaks that were reported at the given positions, in their order.
func Find(pass *analysis.Pass, src *source.Package, config *rules.Config, leaks []token.Pos, o Options) (fixes []Fixes, err error) {
	defer func() {
		if v := recover(); v != nil {
			fixes, err = nil, fmt.Errorf("internal error: %v\n%s", v, debug.Stack())
		}
	}()
	fixes = make([]Fixes, len(leaks))
	if !slices.ContainsFunc(leaks, func(pos token.Pos) bool { return isEditable(src.File(pos)) }) {
		return fixes, nil
	}
	p, err := newProgram(pass, src, config)
	if err != nil {
		return nil, err
	}
	s, err := newSearch(p, leaks)
	if err != nil {
		return nil, err
	}
	s.singly = o.Singly
	s.run(false)
	for i, fix := range s.fixes() {
		fixes[i].Safe = fix
	}
	if o.Unsafe {
		s.run(true)
		for i, fix := range s.fixes() {
			fixes[i].Any = fix
		}
	}
	return fixes, nil
}

func isEditable(f *source.File) bool { return f != nil && !f.IsGenerated() }
