// Pairlint-diff runs two builds of pairlint over the same code and shows the
// findings that differ.
//
// Usage:
//
//	pairlint-diff [-messages | -exact] old new target...
//
// A target is a directory, or one quoted word that holds a directory and the
// arguments to give pairlint there:
//
//	pairlint-diff ./before ./after ../pgx '../go-ceph -tags pacific ./rados'
//
// A finding is identified by its position and check, and with -messages by its
// message and path too. Those that only the old build reports are marked "-",
// and those that only the new one reports "+".
//
// With -exact the builds are of pairlint-dump, and all that they print is compared:
// fixes, summaries, the answer for each obligation and the number of steps too.
//
// The exit status is 0 if nothing differs, 1 if something does, and 2 if a build
// could not analyse some target.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("pairlint-diff", flag.ContinueOnError)
	flags.SetOutput(stderr)
	messages := flags.Bool("messages", false, "also compare messages and paths")
	exact := flags.Bool("exact", false, "compare all that two builds of pairlint-dump print")
	flags.Usage = func() {
		fmt.Fprintln(stderr, "usage: pairlint-diff [-messages | -exact] old new 'dir [pairlint arguments]'...")
		flags.PrintDefaults()
	}
	if flags.Parse(args) != nil {
		return 2
	}
	if flags.NArg() < 3 {
		flags.Usage()
		return 2
	}
	read, noun := parse, "findings"
	if *exact {
		read, noun = lines, "lines"
	}
	status := 0
	for _, target := range flags.Args()[2:] {
		before, errBefore := lint(flags.Arg(0), target, read)
		after, errAfter := lint(flags.Arg(1), target, read)
		if err := errors.Join(errBefore, errAfter); err != nil {
			fmt.Fprintln(stderr, err)
			status = 2
			continue
		}
		gone, added := without(before, after, *messages), without(after, before, *messages)
		fmt.Fprintf(stdout, "%s: %d -> %d %s, %d gone, %d new\n", target, len(before), len(after), noun, len(gone), len(added))
		list(stdout, "-", gone)
		list(stdout, "+", added)
		if len(gone)+len(added) > 0 {
			status = max(status, 1)
		}
	}
	return status
}

// lint returns the findings of one build on one target.
func lint(build, target string, read func(string) ([]finding, error)) ([]finding, error) {
	words := []string{target}
	// A directory's name may have spaces in it.
	if _, err := os.Stat(target); err != nil && strings.TrimSpace(target) != "" {
		words = strings.Fields(target)
	}
	path, err := exec.LookPath(build)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	cmd := exec.Command(path, words[1:]...)
	cmd.Dir, cmd.Stderr = words[0], &stderr
	out, exit := cmd.Output()
	findings, err := read(string(out))
	// Status 1 with nothing printed is a failure, not a list of findings.
	if exit != nil && (cmd.ProcessState.ExitCode() != 1 || len(out) == 0) {
		err = exit
	}
	if err != nil {
		return nil, fmt.Errorf("%s on %s: %w\n%s", build, target, err, &stderr)
	}
	return findings, nil
}
