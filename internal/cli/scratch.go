package cli

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/pairlint/pairlint/internal/gocmd"
)

// confineTemporaryFiles has this process and its children put their temporary
// files in one directory, which remove deletes. The go command does not delete
// its own when it is interrupted.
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
	_ = errors.Join(os.Setenv("GOTMPDIR", scratch), os.Setenv("TMPDIR", scratch))
	return func() { os.RemoveAll(scratch) }
}
