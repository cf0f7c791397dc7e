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

	"github.com/pairlint/pairlint/internal/driver/vettool"
	"github.com/pairlint/pairlint/internal/gocmd"
)

// vet runs go vet once and gives its records to take. It reports whether go vet succeeded.
func vet(ctx context.Context, build gocmd.Build, request *vettool.Request, patterns []string, stderr io.Writer, take func(*vettool.Record)) (ok bool, err error) {
	self, err := os.Executable()
	if err != nil {
		return false, err
	}
	scratch, err := os.MkdirTemp("", "request")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(scratch)
	env, err := request.Env(scratch)
	if err != nil {
		return false, err
	}
	// With -trimpath, the cache would give this checkout the paths of another.
	flags := []string{"-vettool=" + self, "-json", "-trimpath=false"}
	cmd := build.Command(ctx, "vet", slices.Concat(flags, request.Flags(), []string{"--"}, patterns)...)
	cmd.Env = append(cmd.Environ(), env...)
	said := &relay{to: stderr}
	defer said.flush()
	cmd.Stderr = said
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
	for dec := json.NewDecoder(stdout); dec.More(); {
		record := new(vettool.Record)
		if err := dec.Decode(record); err != nil {
			return false, fmt.Errorf("reading the output of go vet: %w", err)
		}
		take(record)
	}
	return false, nil // the deferred call sets ok
}
