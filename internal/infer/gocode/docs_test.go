package gocode

import (
	"go/ast"
	"testing"
)

func TestDemandOf(t *testing.T) {
	for text, want := range map[string]demand{
		"Open returns a reader.":                                      silent,
		"The caller must call Close.":                                 requires,
		"It should be closed when it is no longer needed.":            requires,
		"It is the caller's responsibility to\nclose it.":             requires,
		"Don't forget to close it.":                                   requires,
		"Call Close to stop it.":                                      mentions,
		"It must not be used after Close.":                            silent,
		"If the result is closed, it must close the source as well.":  silent,
		"The caller need not close it.":                               waives,
		"Do not close it. The pool must stay open.":                   waives,
		"Closing it is optional.":                                     waives,
		"It must be given a closure, and the enclosing scope's name.": silent,
	} {
		doc := &ast.CommentGroup{List: []*ast.Comment{{Text: "/*" + text + "*/"}}}
		if got := demandOf(doc, "Close"); got != want {
			t.Errorf("%q: demand %d, want %d", text, got, want)
		}
	}
}
