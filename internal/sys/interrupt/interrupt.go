// Package interrupt lets a signal end the command with nothing left behind.
package interrupt

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// ErrInterrupted is the cause of a context that a signal has ended.
var ErrInterrupted = errors.New("interrupted")

// patience is how long work may take to stop. It can be stuck in writing to a full pipe.
const patience = 5 * time.Second

// Run calls work, and ends its context on a signal that asks the process to end.
// Once work has returned, the process dies of that signal, which tells a shell to
// stop its script too. Where it cannot, Run returns ErrInterrupted.
func Run(work func(context.Context)) error {
	caught := make(chan os.Signal, 1)
	for _, sig := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(sig) { // as under nohup
			signal.Notify(caught, sig)
		}
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	done := make(chan struct{})
	go func() {
		defer close(done)
		work(ctx)
	}()

	var sig os.Signal
	select {
	case <-done:
	case sig = <-caught:
		cancel(ErrInterrupted)
		select {
		case <-done:
		case <-time.After(patience):
		}
	}
	signal.Stop(caught)
	if sig == nil && len(caught) == 0 {
		return nil
	} else if sig == nil {
		sig = <-caught
	}
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(sig) == nil {
		time.Sleep(time.Second) // another thread may take the signal
	}
	return ErrInterrupted
}
