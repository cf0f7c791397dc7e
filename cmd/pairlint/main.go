// Pairlint reports resources that are acquired and not released, in Go and cgo.
//
// Usage:
//
//	pairlint [flags] [packages]
//	go vet -vettool=$(command -v pairlint) [packages]
//
// Run "pairlint -h" for the flags and the subcommands.
package main

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/pairlint/pairlint/internal/cli"
	"github.com/pairlint/pairlint/internal/vettool"
)

// memoryLimit is where the analysis of one package starts to trade time for
// memory. The go command runs one such process for each core.
const memoryLimit = 750 << 20

func main() {
	args := os.Args[1:]
	if !vettool.Invoked(args) {
		os.Exit(cli.Main(args, os.Stdout, os.Stderr))
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memoryLimit)
	}
	if err := vettool.Main(args); err != nil {
		fmt.Fprintln(os.Stderr, "pairlint:", err)
		os.Exit(cli.Incomplete)
	}
}
