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
	"context"
	"fmt"
	"os"

	"github.com/pairlint/pairlint/internal/cli"
	"github.com/pairlint/pairlint/internal/vettool"
)

func main() {
	args := os.Args[1:]
	if !vettool.Invoked(args) {
		os.Exit(cli.Main(context.Background(), args, os.Stdout, os.Stderr))
	}
	if err := vettool.Main(args); err != nil {
		fmt.Fprintln(os.Stderr, "pairlint:", err)
		os.Exit(cli.Incomplete)
	}
}
