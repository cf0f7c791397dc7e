package govet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"

	"github.com/pairlint/pairlint/internal/gocmd"
	"github.com/pairlint/pairlint/internal/vettool"
)

// vet runs go vet once and gives its records to t. It reports whether go vet succeeded.
func (r Run) vet(ctx context.Context, build gocmd.Build, patterns []string, t *targets) (ok bool, err error) {
	self, err := os.Executable()
	if err != nil {
		return false, err
	}
	env, err := r.Request.Env()
	if err != nil {
		return false, err
	}
	// With -trimpath, the cache would give this checkout the paths of another.
	flags := []string{"-vettool=" + self, "-json", "-trimpath=false"}
	cmd := build.Command(ctx, "vet", slices.Concat(flags, r.Request.Flags(), []string{"--"}, patterns)...)
	cmd.Env = append(cmd.Environ(), env...)
	cmd.Stderr = r.Stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return false, err
	}
	if err := cmd.Start(); err != nil {
		return false, err
	}
	defer func() {
		_, _ = io.Copy(io.Discard, stdout) // after an error, let go vet finish
		waitErr := cmd.Wait()
		ok = waitErr == nil
		if _, exited := errors.AsType[*exec.ExitError](waitErr); !exited {
			err = errors.Join(err, waitErr)
		}
	}()
	return false, r.read(stdout, t)
}

func (r Run) read(stdout io.Reader, t *targets) error {
	for dec := json.NewDecoder(stdout); dec.More(); {
		record := new(vettool.Record)
		if err := dec.Decode(record); err != nil {
			return fmt.Errorf("reading the output of go vet: %w", err)
		}
		t.take(record)
		if r.Progress != nil {
			r.Progress(t.total-len(t.pending), t.total)
		}
	}
	return nil
}
