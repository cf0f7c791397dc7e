//go:build unix

package interrupt

import (
	"context"
	"os/exec"
	"syscall"
	"time"
)

// Command is [exec.CommandContext], but ctx also ends the processes that the
// program has started. The go command does not end its compilers and vet tools.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	// In a mere process group, a prompt for a password would hang where now it fails.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error {
		group := -cmd.Process.Pid
		time.AfterFunc(patience/2, func() { _ = syscall.Kill(group, syscall.SIGKILL) })
		return syscall.Kill(group, syscall.SIGTERM) // lets git remove its lock files
	}
	return cmd
}
