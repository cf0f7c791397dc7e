//go:build tools

// Pairlint-shapes writes the growth shapes of the benchmark to a directory, one
// module for each, and prints where each has its planted leak.
//
// Usage:
//
//	go run -tags tools ./internal/dev/pairlint-shapes [-percent n] dir [shape...]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pairlint/pairlint/internal/dev/shapes"
)

func main() {
	percent := flag.Int("percent", 100, "the size, as a percentage of the full one")
	flag.Parse()
	if err := write(*percent, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "pairlint-shapes:", err)
		os.Exit(2)
	}
}

func write(percent int, args []string) error {
	if len(args) == 0 {
		return errors.New("usage: pairlint-shapes [-percent n] dir [shape...]")
	}
	chosen, err := shapes.Select(args[1:])
	if err != nil {
		return err
	}
	for _, s := range chosen {
		n := s.Full * percent / 100
		dir := filepath.Join(args[0], fmt.Sprintf("%s-%d", s.Name, n))
		leak, err := s.Write(dir, n)
		if err != nil {
			return err
		}
		fmt.Printf("%s: the leak among %d %s\n", filepath.Join(dir, leak.String()), n, s.Unit)
	}
	return nil
}
