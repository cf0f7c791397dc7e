package main

import (
	"os"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// analysed is "analysed [UNIT]...": since the last use, the pairlint command
// must have analysed exactly these units, named without "example.com/".
func analysed(ts *testscript.TestScript, _ bool, want []string) {
	log := ts.Getenv("PAIRLINT_LOG")
	text, err := os.ReadFile(log)
	if !os.IsNotExist(err) {
		ts.Check(err)
		ts.Check(os.Remove(log))
	}
	got := strings.FieldsFunc(strings.ReplaceAll(string(text), "example.com/", ""), func(r rune) bool { return r == '\n' })
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		ts.Fatalf("analysed:\n got %q\nwant %q", got, want)
	}
}
