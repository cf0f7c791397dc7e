package govet

import (
	"bytes"
	"io"
	"strings"

	"github.com/pairlint/pairlint/internal/report"
)

// A relay passes on what the go command says as text: compilers quote the source. It holds back a line until it
// is whole, so that nothing slips through in two parts.
type relay struct {
	to      io.Writer
	partial []byte
}

func (r *relay) Write(text []byte) (int, error) {
	r.partial = append(r.partial, text...)
	if bytes.IndexByte(text, '\n') >= 0 {
		r.pass(bytes.LastIndexByte(r.partial, '\n') + 1)
	}
	return len(text), nil
}

// flush passes on a last line that has no end.
func (r *relay) flush() {
	if len(r.partial) > 0 {
		_, _ = r.Write([]byte("\n"))
	}
}

func (r *relay) pass(n int) {
	for line := range strings.Lines(string(r.partial[:n])) {
		// The listing has had the same word on the patterns, and knows which of them are the user's.
		if !strings.HasPrefix(line, "go: warning: ") || !strings.HasSuffix(line, "matched no packages\n") {
			_, _ = io.WriteString(r.to, report.PrintableLines(line)) // it is standard error
		}
	}
	r.partial = r.partial[n:]
}
