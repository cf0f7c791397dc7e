//go:build !unix

package interrupt

import (
	"context"
	"os/exec"
)

// Command is [exec.CommandContext]. On Windows, Ctrl-C reaches every process of the console.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, name, args...)
}
