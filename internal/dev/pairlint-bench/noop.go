//go:build tools && linux

package main

import (
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"
)

func invokedByVet(args []string) bool {
	return len(args) > 0 && (args[0] == "-flags" || args[0] == "-V=full" || strings.HasSuffix(args[len(args)-1], "vet.cfg"))
}

// noOp is a vet tool that loads each package and does nothing. It ends the process.
func noOp() {
	unitchecker.Main(&analysis.Analyzer{Name: "noop", Doc: "do nothing", Run: func(*analysis.Pass) (any, error) { return nil, nil }})
}
