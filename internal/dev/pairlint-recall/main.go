// Pairlint-recall deletes releases from real code, and counts the deletions that
// a build of pairlint reports.
//
// Usage:
//
//	pairlint-recall [-n 40] [-seed 1] [-alone] [-pairs file] [-v] pairlint target...
//
// A target is a directory, or one quoted word that holds a directory, packages,
// and any of pairlint's -tags, -config and -panics:
//
//	pairlint-recall ./pairlint ../pgx '../go-ceph -tags pacific ./rados' '. os net/http'
//
// # What is deleted
//
// A candidate is a statement "call", "defer call" or "_ = call" that calls a cancel
// function, or a release that a pack or the rule file names. Pairs that only a directive
// declares are not drawn from. Nor are tests, generated files, and functions that have
// a finding. From each target up to -n are drawn, at most half of them from one pair.
//
// With -pairs, only the releases of that rule file's own pairs are drawn, and pairlint is not
// given the file. That measures what inference finds.
//
// The deletions are made in a temporary mirror, and the target is never written to.
// An overlay would not do: pairlint reads a file that imports "C" from the disk.
//
// # Attribution
//
// A deletion is reported if it causes a new leak or panic-leak finding anywhere in the
// target. To save runs, deletions share one unless they can bear on each other: they are
// in one function, or one's function leads through the target's functions to the other's,
// or to a field that the other releases as its owner.
//
// A new finding inside a function with a deletion belongs to that deletion. One that is
// elsewhere, as in a caller or a constructor, belongs to none yet: the deletions that have
// no finding are run again in smaller groups, until it is gone or one deletion is left.
// So a deletion is missed only by a run in which every new finding has another cause.
// A run that fails is narrowed down likewise. With -alone each deletion has its own run.
//
// # Output
//
// The table counts deletions by kind. With -v the missed ones follow it. They need
// reading, since not every deletion causes a leak.
//
// The exit status is 2 if a target or a deletion could not be analysed, and otherwise 0.
// Such a deletion is named on standard error, and is not in the table.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/sys/interrupt"
)

func main() {
	status := make(chan int, 1)
	if interrupt.Run(func(ctx context.Context) { status <- run(ctx, os.Args[1:], os.Stdout, os.Stderr) }) != nil {
		os.Exit(2)
	}
	os.Exit(<-status)
}

type options struct {
	pairlint string // absolute
	n        int
	seed     uint64
	alone    bool
	pairs    string // a rule file
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	var o options
	flags := flag.NewFlagSet("pairlint-recall", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.IntVar(&o.n, "n", 40, "the most deletions in one target")
	flags.Uint64Var(&o.seed, "seed", 1, "the seed of the draw")
	flags.BoolVar(&o.alone, "alone", false, "give each deletion a run of its own")
	flags.StringVar(&o.pairs, "pairs", "", "delete only the releases of the pairs in this rule `file`")
	verbose := flags.Bool("v", false, "list the deletions that were missed")
	flags.Usage = func() {
		fmt.Fprintln(stderr, "usage: pairlint-recall [flags] pairlint 'dir [pairlint arguments]'...")
		flags.PrintDefaults()
	}
	if flags.Parse(args) != nil {
		return 2
	}
	if flags.NArg() < 2 || o.n < 1 {
		flags.Usage()
		return 2
	}
	path, err := exec.LookPath(flags.Arg(0))
	if err == nil {
		o.pairlint, err = filepath.Abs(path)
	}
	if err != nil {
		fmt.Fprintln(stderr, err)
		return 2
	}

	status := 0
	var all []verdict
	for _, word := range flags.Args()[1:] {
		verdicts, err := o.measure(ctx, word, stdout)
		if ctx.Err() != nil {
			return 2
		}
		if err != nil {
			fmt.Fprintf(stderr, "%s: %v\n", word, err)
			status = 2
		}
		all = append(all, verdicts...)
	}
	writeTable(stdout, all)
	if *verbose {
		writeMisses(stdout, all)
	}
	return status
}

// measure returns the verdicts on one target. Beside an error it returns those that were reached.
func (o options) measure(ctx context.Context, word string, stdout io.Writer) (verdicts []verdict, err error) {
	t, err := parseTarget(word)
	if err != nil {
		return nil, err
	}
	w, err := newWorkspace(ctx, t, o.pairlint)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, w.mirror.Close()) }()
	before, err := w.lint(ctx, nil)
	if err != nil {
		return nil, err
	}
	code, err := load(ctx, w, o.pairs)
	if err != nil {
		return nil, err
	}
	candidates := code.candidates(before)
	drawn := draw(candidates, o.n, o.seed)
	j := &judge{before: before, lint: w.lint}
	for _, batch := range batches(drawn, func(a, b *release) bool { return o.alone || code.interfere(a, b) }) {
		err = errors.Join(err, j.settle(ctx, batch))
	}
	fmt.Fprintf(stdout, "%s: %d of %s deleted, in %s\n",
		word, len(drawn), report.Count(len(candidates), "release"), report.Count(j.runs, "run"))
	return j.verdicts, err
}
