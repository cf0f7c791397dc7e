//go:build tools && linux

// Pairlint-bench measures pairlint beside its peers, and prints Markdown tables.
// docs/performance.md gives the method.
//
// Usage, from the repository:
//
//	go run -tags tools ./internal/dev/pairlint-bench peers [flags]
//	go run -tags tools ./internal/dev/pairlint-bench growth [flags]
//
// Each subcommand lists its flags for -h.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

func main() {
	if invokedByVet(os.Args[1:]) {
		noOp()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "pairlint-bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	switch {
	case len(args) > 0 && args[0] == "peers":
		return peers(ctx, args[1:])
	case len(args) > 0 && args[0] == "growth":
		return growth(ctx, args[1:])
	}
	return errors.New("usage: pairlint-bench peers|growth [flags]")
}

// choice declares a flag that picks from valid, and returns what is picked.
func choice(fs *flag.FlagSet, name string, valid, usual []string) *[]string {
	usage := fmt.Sprintf("a comma-separated `list` from %s (default %s)", strings.Join(valid, ", "), strings.Join(usual, ","))
	fs.Func(name, usage, func(list string) error {
		usual = strings.Split(list, ",")
		for _, word := range usual {
			if !slices.Contains(valid, word) {
				return fmt.Errorf("no such choice as %q", word)
			}
		}
		return nil
	})
	return &usual
}

// row prints a row of a Markdown table.
func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func header(cells ...string) {
	row(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}
