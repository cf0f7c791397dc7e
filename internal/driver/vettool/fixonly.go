package vettool

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/report"
)

// FixOnly returns the job [Fix] for the findings that start at the given positions, and no others.
func FixOnly(starts []report.Position) Job {
	words := []string{string(Fix)}
	for _, start := range starts {
		words = append(words, tagOf(start))
	}
	return Job(strings.Join(words, ","))
}

// fixes reports whether a job that asks for fixes wants one for f.
func (j Job) fixes(f *report.Finding) bool {
	return j == Fix || slices.Contains(strings.Split(string(j), ","), tagOf(f.Start))
}

// tagOf abbreviates a position, so that thousands fit on a command line.
func tagOf(p report.Position) string {
	sum := sha256.Sum256([]byte(p.String()))
	return fmt.Sprintf("%x", sum[:6])
}
