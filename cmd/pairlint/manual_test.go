package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestManual runs scripts that take their inputs and expected outputs from the pages in docs.
func TestManual(t *testing.T) {
	docs, err := filepath.Abs("../../docs")
	if err != nil {
		t.Fatal(err)
	}
	p := params(t, "testdata/manual")
	p.Cmds["example"] = func(ts *testscript.TestScript, _ bool, args []string) {
		example(ts, filepath.Join(docs, args[0]), args[1], args[2])
	}
	testscript.Run(t, p)
}

// example is "example PAGE HEADING FILE": it appends to FILE the first code block below the heading.
func example(ts *testscript.TestScript, page, heading, file string) {
	block := regexp.MustCompile("(?s)# " + heading + "\n.*?```\\w*\n(.*?)```").FindStringSubmatch(ts.ReadFile(page))
	if block == nil {
		ts.Fatalf("%s has no example below %q", page, heading)
	}
	start, _ := os.ReadFile(ts.MkAbs(file)) // it need not exist
	ts.Check(os.WriteFile(ts.MkAbs(file), append(start, block[1]...), 0o666))
}
