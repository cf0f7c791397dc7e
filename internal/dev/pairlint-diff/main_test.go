//go:build unix

package main

import (
	"os"
	"strings"
	"testing"
)

const (
	leak     = "a.go:3:2: leak: f is not closed\n    a.go:5:3: returns here\n"
	reworded = "a.go:3:2: leak: f stays open\n"
	double   = "b.go:9:2: double-release: again\n"
)

// prints returns a script that behaves as a build with these findings does.
func prints(findings string) string { return "printf '" + findings + "'; exit 1" }

func TestRun(t *testing.T) {
	cases := []struct {
		name, before, after, flag, target string
		status                            int
		stdout, stderr                    string
	}{
		{name: "reworded", before: prints(leak), after: prints(reworded), target: "my code",
			stdout: "my code: 1 -> 1 findings, 0 gone, 0 new\n"},
		{name: "messages", before: prints(leak + double), after: prints(reworded + double), flag: "-messages", target: "src", status: 1,
			stdout: "src: 2 -> 2 findings, 1 gone, 1 new\n- a.go:3:2: leak: f is not closed\n-     a.go:5:3: returns here\n+ " + reworded},
		{name: "repeated", before: prints(double), after: prints(double + double), target: "src", status: 1,
			stdout: "src: 1 -> 2 findings, 0 gone, 1 new\n+ " + double},
		{name: "directory and arguments", before: "exit 0", after: `echo "a.go:1:1: leak: ${PWD##*/} $# $*"; exit 1`,
			target: "src -tags x ./y", status: 1,
			stdout: "src -tags x ./y: 0 -> 1 findings, 0 gone, 1 new\n+ a.go:1:1: leak: src 3 -tags x ./y\n"},
		{name: "exact", before: "echo 'p: steps 7'; echo same", after: "echo 'p: steps 8'; echo same", flag: "-exact", target: "src", status: 1,
			stdout: "src: 2 -> 2 lines, 1 gone, 1 new\n- p: steps 7\n+ p: steps 8\n"},
		{name: "old fails", before: "echo type error >&2; exit 2", after: "exit 0", target: "src", status: 2, stderr: "type error"},
		{name: "new fails part way", before: prints(leak), after: "printf '" + leak + "'; exit 2", target: "src", status: 2,
			stderr: "./after on src: exit status 2"},
		{name: "silent failure", before: "exit 0", after: "exit 1", target: "src", status: 2, stderr: "exit status 1"},
		{name: "other output", before: "exit 0", after: "echo '{}'", target: "src", status: 2, stderr: "not a finding"},
		{name: "no directory", before: "exit 0", after: "exit 0", target: "missing", status: 2, stderr: "missing"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for _, err := range []error{
				os.Mkdir("src", 0o777),
				os.Mkdir("my code", 0o777),
				os.WriteFile("before", []byte("#!/bin/sh\n"+c.before), 0o777),
				os.WriteFile("after", []byte("#!/bin/sh\n"+c.after), 0o777),
			} {
				if err != nil {
					t.Fatal(err)
				}
			}
			var stdout, stderr strings.Builder
			status := run(append(strings.Fields(c.flag), "./before", "./after", c.target), &stdout, &stderr)
			if status != c.status || stdout.String() != c.stdout || !strings.Contains(stderr.String(), c.stderr) {
				t.Errorf("got status %d and\n%s%s\nwant status %d and\n%s%s", status, &stdout, &stderr, c.status, c.stdout, c.stderr)
			}
		})
	}
}
