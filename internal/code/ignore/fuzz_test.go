package ignore_test

import (
	"go/scanner"
	"go/token"
	"regexp"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/code/ignore"
	"github.com/pairlint/pairlint/internal/report/finding"
)

// FuzzComment puts any comment behind a finding. An ignore either silences it or is itself reported.
func FuzzComment(f *testing.F) {
	for _, seed := range []string{
		"pairlint:ignore why", "pairlint:ignore [panic-leak, leak]: why", "pairlint:ignore leak // why", "pairlint:ignore panic-laek,leak why",
		"pairlint:ignore leak,", "pairlint:ignored", "nolint", " nolint:errcheck, Pairlint // why", "nolint:other", "nolintlint",
		" pairlint:ignore why", "lint:ignore pairlint why",
	} {
		f.Add(seed)
	}
	isIgnore := regexp.MustCompile(`^pairlint:ignore($|[\s\v\x85\pZ])`)
	isNolint := regexp.MustCompile(`^[/ ]*nolint($| |:.*(?i:all|pairlint))|^lint:(file-)?ignore.*(?i:pairlint)`)
	hasReason := regexp.MustCompile(`^pairlint:ignore.+[^\s\v\x85\pZ]`)
	f.Fuzz(func(t *testing.T, text string) {
		if !isComment("//" + text) {
			return
		}
		src := load(t, "package p\nfunc f() {\nleak() //"+text+"\nleak()\n}")
		set, calls := ignore.Collect(src, true), leaks(src)
		silenced := set.Silences(&finding.Finding{Check: finding.Leak, Pos: calls[0].Pos()})
		problems := set.Problems(func(token.Pos, string) bool { return false })
		switch {
		case set.Silences(&finding.Finding{Check: finding.Leak, Pos: calls[1].Pos()}):
			t.Error("it silences the next line")
		case !isIgnore.MatchString(text):
			misspelt := len(problems) == 1 && strings.Contains(problems[0].Message, "has no effect")
			if len(problems) > 0 && !misspelt || silenced && !isNolint.MatchString(text) {
				t.Errorf("it is no ignore, yet silenced is %t and the problems are %v", silenced, problems)
			}
		case silenced != (len(problems) == 0) || silenced && !hasReason.MatchString(text):
			t.Errorf("silenced is %t, and the problems are %v", silenced, problems)
		}
	})
}

// isComment reports whether Go reads all of text as one comment.
func isComment(text string) bool {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, scanner.ScanComments)
	_, _, scanned := s.Scan()
	return s.ErrorCount == 0 && scanned == text && !strings.HasPrefix(text, "//line ")
}
