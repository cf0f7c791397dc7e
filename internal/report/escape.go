package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// The commands that build servers take from a job's output. GitHub Actions reads "##[", Azure Pipelines "##vso[" and
// TeamCity "##teamcity[" anywhere in a line. GitHub Actions also reads "::" at the start of one, after any space.
var (
	bracketCommand = regexp.MustCompile(`(##[A-Za-z]*)\[`)
	leadingCommand = regexp.MustCompile(`(?m)((?:^|\r)[\s\v\x{85}\p{Z}]*)::`)
)

// HasCommand reports whether a build server could take some of text for a command.
func HasCommand(text []byte) bool { return bracketCommand.Match(text) || leadingCommand.Match(text) }

// Printable escapes, as in a Go string, whatever in s could end a line, drive a terminal, reorder the text around it
// or command a build server. File names and source text go through it.
func Printable(s string) string {
	s = bracketCommand.ReplaceAllString(graphic(s), `$1\x5b`)
	return leadingCommand.ReplaceAllString(s, `$1\x3a:`)
}

// PrintableLines is [Printable] for text that keeps its lines and tabs, such as a compiler's message.
func PrintableLines(text string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(text, "\r\n", "\n")) {
		line, ended := strings.CutSuffix(line, "\n")
		cells := strings.Split(line, "\t")
		for i, cell := range cells {
			cells[i] = Printable(cell)
		}
		b.WriteString(strings.Join(cells, "\t"))
		if ended {
			b.WriteByte('\n')
		}
	}
	return b.String()
}

// PrintableJSON escapes the same in the strings of a JSON text, whose value stays as it is.
// Each line of such a text starts with a quote or a bracket, and the encoder has escaped the ASCII controls.
func PrintableJSON(text string) string {
	var b strings.Builder
	for _, r := range bracketCommand.ReplaceAllString(text, `$1\u005b`) {
		if r == '\n' || unicode.IsGraphic(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

func graphic(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case unicode.IsGraphic(r):
			b.WriteRune(r)
		default:
			quoted := strconv.QuoteRuneToASCII(r)
			b.WriteString(quoted[1 : len(quoted)-1])
		}
		s = s[size:]
	}
	return b.String()
}
