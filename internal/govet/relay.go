package govet

import (
	"bytes"
	"io"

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
	_, _ = io.WriteString(r.to, report.PrintableLines(string(r.partial[:n]))) // it is standard error
	r.partial = r.partial[n:]
}
