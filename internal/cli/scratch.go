package cli

import (
	"context"
	"os"
	"strings"

	"github.com/pairlint/pairlint/internal/gocmd"
)

// confineTemporaryFiles has this process and its children put their temporary
// files in one directory, which remove deletes. The go command does not delete
// its own when it is interrupted. Call remove before printing results: a closed
// pipe ends the process at once.
//
// Any failure is left for the go command to meet and to explain.
func confineTemporaryFiles(ctx context.Context, dir string) (remove func()) {
	parent, err := gocmd.Build{Dir: dir}.Command(ctx, "env", "GOTMPDIR").Output()
	if err != nil {
		return func() {}
	}
	scratch, err := os.MkdirTemp(strings.TrimSpace(string(parent)), "pairlint")
	if err != nil {
		return func() {}
	}
	oldGo, old := swapEnv("GOTMPDIR", scratch), swapEnv("TMPDIR", scratch)
	return func() {
		swapEnv("GOTMPDIR", oldGo)
		swapEnv("TMPDIR", old)
		os.RemoveAll(scratch)
	}
}

// swapEnv sets a variable, or unsets it for "", and returns what it was.
func swapEnv(name, value string) (old string) {
	old = os.Getenv(name)
	if value == "" {
		_ = os.Unsetenv(name)
	} else {
		_ = os.Setenv(name, value) // fails only on a malformed name or a NUL
	}
	return old
}
