package main

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/pairlint/pairlint/internal/cli/mirror"
	"github.com/pairlint/pairlint/internal/gocmd"
	"github.com/pairlint/pairlint/internal/settings"
)

// A target is some packages, and how pairlint is to be run on them.
type target struct {
	gocmd.Build
	settings.Options
	patterns []string
	args     []string // for pairlint, as the user gave them
}

// parseTarget refuses flags such as -fix and -C, under which a run would write files or read others.
func parseTarget(word string) (*target, error) {
	words := []string{word}
	// A directory's name may have spaces in it.
	if _, err := os.Stat(word); err != nil && strings.TrimSpace(word) != "" {
		words = strings.Fields(word)
	}
	dir, err := filepath.Abs(words[0])
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	t := &target{Build: gocmd.Build{Dir: mirror.Real(dir)}, args: words[1:]}
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&t.Tags, "tags", "", "")
	flags.StringVar(&t.Config, "config", "", "")
	flags.StringVar(&t.Panics, "panics", "", "")
	// As in pairlint, flags may follow patterns.
	for rest := t.args; ; rest = flags.Args()[1:] {
		if err := flags.Parse(rest); err != nil {
			return nil, err
		}
		if flags.NArg() == 0 {
			break
		}
		t.patterns = append(t.patterns, flags.Arg(0))
	}
	if len(t.patterns) == 0 {
		t.patterns = []string{"./..."}
	}
	return t, nil
}
