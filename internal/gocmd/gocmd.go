// Package gocmd asks the go command about packages and its environment.
package gocmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/pairlint/pairlint/internal/sys/interrupt"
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
	IgnoredGoFiles                               []string // that build constraints leave out
	CgoCPPFLAGS, CgoCFLAGS, CgoPkgConfig         []string
	Module                                       *Module // nil in the standard library
	DepOnly                                      bool
	Error                                        *Error
	DepsErrors                                   []*Error
}

// A Module is what "go list" says of one.
type Module struct{ Path, Version, Dir string }

// An Error is a package's failure to load.
type Error struct{ Pos, Err string }

func (e *Error) Error() string {
	if e.Pos == "" {
		return e.Err
	}
	return e.Pos + ": " + e.Err
}

const listFields = "-json=ImportPath,Dir,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,IgnoredGoFiles," +
	"CgoCPPFLAGS,CgoCFLAGS,CgoPkgConfig,Module,DepOnly,Error,DepsErrors"

// List returns the packages that patterns match and their dependencies, with what the go command printed on the
// side, such as patterns that match nothing.
func (b Build) List(ctx context.Context, patterns []string) (pkgs []Package, notes []string, err error) {
	return list(b.listCommand(ctx, "-deps", patterns))
}

// MayExist reports whether the build has a package at path, or might once its modules are downloaded.
func (b Build) MayExist(ctx context.Context, path string) bool {
	cmd := b.listCommand(ctx, "-find", []string{path})
	cmd.Env = append(cmd.Environ(), "GOPROXY=off") // a wrong path is not to be looked up
	pkgs, _, err := list(cmd)
	if err != nil || len(pkgs) != 1 || pkgs[0].ImportPath != path {
		return err != nil
	}
	p := pkgs[0]
	return p.Error == nil || len(p.IgnoredGoFiles) > 0 || strings.Contains(p.Error.Err, "GOPROXY=off")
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
	GOWORK, GOVERSION, GOCACHE             string
}

// Env returns the settings in force in b.Dir.
func (b Build) Env(ctx context.Context) (*Env, error) {
	return readEnv[Env](ctx, b,
		"CGO_ENABLED", "CC", "GOOS", "GOARCH", "GOHOSTOS", "GOHOSTARCH", "GOWORK", "GOVERSION", "GOCACHE")
}

// A CEnv holds the settings for compiling C. They are apart from [Env] since the go command is slow to give them.
type CEnv struct {
	CPPFlags  string `json:"CGO_CPPFLAGS"`
	CFlags    string `json:"CGO_CFLAGS"`
	PkgConfig string `json:"PKG_CONFIG"`
}

// CEnv returns the settings in force in b.Dir.
func (b Build) CEnv(ctx context.Context) (*CEnv, error) {
	return readEnv[CEnv](ctx, b, "CGO_CPPFLAGS", "CGO_CFLAGS", "PKG_CONFIG")
}

func readEnv[T Env | CEnv](ctx context.Context, b Build, names ...string) (*T, error) {
	out, _, err := output(b.Command(ctx, "env", append([]string{"-json"}, names...)...))
	if err != nil {
		return nil, err
	}
	env := new(T)
	if err := json.Unmarshal(out, env); err != nil {
		return nil, fmt.Errorf("reading the output of go env: %w", err)
	}
	return env, nil
}
