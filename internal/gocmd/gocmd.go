// Package gocmd asks the go command about packages and its environment.
package gocmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/pairlint/pairlint/internal/interrupt"
)

// A Build says how the go command is to see the code.
type Build struct {
	Dir  string // absolute
	Tags string
}

// Command returns the command "go verb args...", with the flags that b implies.
func (b Build) Command(ctx context.Context, verb string, args ...string) *exec.Cmd {
	line := []string{verb}
	if b.Tags != "" && verb != "env" {
		line = append(line, "-tags="+b.Tags)
	}
	cmd := interrupt.Command(ctx, "go", append(line, args...)...)
	cmd.Dir = b.Dir
	return cmd
}

// A Package is what "go list" says of one.
type Package struct {
	ImportPath, Dir                              string
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles []string
	Module                                       *struct{ Version string } // nil in the standard library
	DepOnly                                      bool
	Error                                        *Error
	DepsErrors                                   []*Error
}

// An Error is a package's failure to load.
type Error struct{ Pos, Err string }

func (e *Error) Error() string {
	if e.Pos == "" {
		return e.Err
	}
	return e.Pos + ": " + e.Err
}

const listFields = "-json=ImportPath,Dir,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,Module,DepOnly,Error,DepsErrors"

// Find returns the packages that patterns match, with what the go command printed
// on the side, such as patterns that match nothing. It does not look at their imports.
func (b Build) Find(ctx context.Context, patterns []string) (pkgs []Package, notes []string, err error) {
	return list(b.listCommand(ctx, "-find", patterns))
}

// List returns the packages that patterns match and their dependencies.
func (b Build) List(ctx context.Context, patterns []string) ([]Package, error) {
	pkgs, _, err := list(b.listCommand(ctx, "-deps", patterns))
	return pkgs, err
}

func (b Build) listCommand(ctx context.Context, depth string, patterns []string) *exec.Cmd {
	return b.Command(ctx, "list", append([]string{"-e", depth, listFields, "--"}, patterns...)...)
}

func list(cmd *exec.Cmd) (pkgs []Package, notes []string, err error) {
	out, notes, err := output(cmd)
	if err != nil {
		return nil, nil, err
	}
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		var p Package
		if err := dec.Decode(&p); err != nil {
			return nil, nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		pkgs = append(pkgs, p)
	}
	return pkgs, notes, nil
}

func output(cmd *exec.Cmd) (out []byte, notes []string, err error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err = cmd.Output()
	said := strings.TrimSpace(stderr.String())
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, nil, errors.New("the go command is not in PATH, and pairlint needs it to load packages")
	case err != nil && said != "":
		return nil, nil, errors.New(said)
	case err != nil:
		return nil, nil, fmt.Errorf("go %s: %w", cmd.Args[1], err)
	case said != "":
		notes = strings.Split(said, "\n")
	}
	return out, notes, nil
}

// An Env holds the settings of the go command that pairlint depends on.
type Env struct {
	CgoEnabled                             string `json:"CGO_ENABLED"`
	CC, GOOS, GOARCH, GOHOSTOS, GOHOSTARCH string
	GOMOD, GOWORK, GOVERSION               string
}

// Env returns the settings in force in b.Dir.
func (b Build) Env(ctx context.Context) (*Env, error) {
	out, _, err := output(b.Command(ctx, "env", "-json",
		"CGO_ENABLED", "CC", "GOOS", "GOARCH", "GOHOSTOS", "GOHOSTARCH", "GOMOD", "GOWORK", "GOVERSION"))
	if err != nil {
		return nil, err
	}
	env := new(Env)
	if err := json.Unmarshal(out, env); err != nil {
		return nil, fmt.Errorf("reading the output of go env: %w", err)
	}
	return env, nil
}

// Everything returns the patterns for all the packages at or below dir. At the
// top of a workspace that is no module, the go command rejects "./...".
func (e *Env) Everything(dir string) []string {
	if e.GOWORK != "" && e.GOWORK != "off" && e.GOMOD == os.DevNull && filepath.Dir(e.GOWORK) == dir {
		return []string{"work"}
	}
	return []string{"./..."}
}
