package changes

import (
	"fmt"
	"go/scanner"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/go-diff/diff"
)

// An edit is one hunk, in the lines of the work tree. If it only deletes, last
// is the line before it and first the line after.
type edit struct {
	first, last int
	dropsCall   bool
}

func (e edit) touches(lines []int) bool {
	return slices.ContainsFunc(lines, func(line int) bool { return e.first <= line && line <= e.last }) ||
		e.dropsCall && slices.Min(lines) < e.first && e.last < slices.Max(lines)
}

// parseEdits reads a diff with no context, and names its files from top.
func parseEdits(top, out string) (map[string][]edit, error) {
	files, err := diff.ParseMultiFileDiff([]byte(out))
	if err != nil {
		return nil, fmt.Errorf("reading the output of git diff: %w", err)
	}
	edits := map[string][]edit{}
	for _, file := range files {
		name := filepath.Join(top, strings.TrimPrefix(file.NewName, "b/"))
		for _, hunk := range file.Hunks {
			e := edit{int(hunk.NewStartLine), int(hunk.NewStartLine+hunk.NewLines) - 1, dropsCall(string(hunk.Body))}
			if hunk.NewLines == 0 {
				e.first, e.last = e.first+1, e.first
			}
			edits[name] = append(edits[name], e)
		}
	}
	return edits, nil
}

// dropsCall reports whether a hunk removes more calls of some name, or more
// defer statements, than it adds.
func dropsCall(body string) bool {
	balance := map[string]int{}
	for line := range strings.Lines(body) {
		for _, name := range calls(line[1:]) {
			switch line[0] {
			case '-':
				balance[name]--
			case '+':
				balance[name]++
			}
		}
	}
	for _, n := range balance {
		if n < 0 {
			return true
		}
	}
	return false
}

func calls(line string) []string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(line)), []byte(line), nil, 0)
	var names []string
	for ident := ""; ; {
		_, tok, text := s.Scan()
		switch {
		case tok == token.EOF:
			return names
		case tok == token.DEFER:
			names = append(names, text)
		case tok == token.LPAREN && ident != "":
			names = append(names, ident)
		}
		if ident = ""; tok == token.IDENT {
			ident = text
		}
	}
}
