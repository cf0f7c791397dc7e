// Golangci-lint is the real golangci-lint with this checkout's plugin built in.
// It is what "golangci-lint custom" makes from .custom-gcl.yml, without the clone
// from GitHub.
package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/golangci/golangci-lint/v2/pkg/commands"
	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"

	_ "github.com/pairlint/pairlint/golangci"
)

func main() {
	// With this version the cache is keyed by the executable, so a changed plugin starts afresh.
	if err := commands.Execute(commands.BuildInfo{Version: "(devel)", GoVersion: runtime.Version()}); err != nil {
		fmt.Fprintln(os.Stderr, "golangci-lint:", err)
		os.Exit(exitcodes.Failure)
	}
}
