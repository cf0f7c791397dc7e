//go:build tools && linux

package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
)

// A target is some packages of the standard library.
type target struct {
	name     string
	patterns []string
	dirs     []string // the same, from GOROOT/src, for a tool that takes only directories
}

var targets = []target{
	{"http", []string{"net/http/...", "database/sql/..."}, []string{"./net/http/...", "./database/sql/..."}},
	{"std", []string{"std"}, []string{"./..."}},
}

// A starter returns a tool's command for a target, with nothing analysed yet.
type starter func(context.Context, *workspace, target) (command, error)

// A tool is a linter to measure.
type tool struct {
	name  string
	start starter
	// config is the tool's rule file in GOROOT/src, if it has one, and rules
	// is its text. With newRule appended, the analysis has more to look for.
	config, rules, newRule string
	// broken, if not empty, is what the tool prints of code that it could not
	// load, with the exit status of a finding.
	broken string
}

// reference is the tool that the others are compared with.
const reference = "staticcheck"

var tools = []tool{
	{
		name: reference, start: startStaticcheck, broken: "(compile)",
		config: "staticcheck.conf", rules: "checks = ['inherit']\n", newRule: "initialisms = ['inherit', 'CUDA']\n",
	},
	{
		name: "pairlint", start: startPairlint,
		config: ".pairlint.toml", rules: "version = 1\n", newRule: `
[[pair]]
name = "pool.buffer"
acquire = "example.com/pool.Get"
release = "(*example.com/pool.Buffer).Free"
`,
	},
	{
		name: "golangci-lint", start: startGolangci, broken: "(typecheck)",
		config: ".golangci.yml", rules: `version: "2"
linters:
  default: none
  enable: [bodyclose, sqlclosecheck, spancheck, govet]
  settings:
    govet:
      disable-all: true
      enable: [lostcancel]
`, newRule: `    spancheck:
      extra-start-span-signatures: ["example.com/trace.Start:opentelemetry"]
`,
	},
	{name: "no-op", start: startNoOp},
}

func startPairlint(_ context.Context, w *workspace, t target) (command, error) {
	path, err := w.stranger(w.pairlint)
	return command{args: slices.Concat([]string{path}, t.patterns), findings: true}, err
}

func startNoOp(_ context.Context, w *workspace, t target) (command, error) {
	path, err := w.stranger("")
	return command{args: slices.Concat([]string{"go", "vet", "-vettool=" + path}, t.patterns)}, err
}

func startStaticcheck(ctx context.Context, w *workspace, t target) (command, error) {
	buildCache, err := goSays(ctx, "env", "GOCACHE")
	if err != nil {
		return command{}, err
	}
	cmd, err := startPeer(ctx, w, "honnef.co/go/tools/cmd/staticcheck", "STATICCHECK_CACHE", t.patterns)
	// It reads no configuration for code in the user's cache directory, where the copy may be.
	cmd.env = append(cmd.env, "XDG_CACHE_HOME="+w.scratch, "GOCACHE="+buildCache)
	return cmd, err
}

func startGolangci(ctx context.Context, w *workspace, t target) (command, error) {
	args := slices.Concat([]string{"run", "--allow-parallel-runners"}, t.dirs)
	return startPeer(ctx, w, "github.com/golangci/golangci-lint/v2/cmd/golangci-lint", "GOLANGCI_LINT_CACHE", args)
}

// startPeer gives a peer an empty cache, through the variable that it reads.
func startPeer(ctx context.Context, w *workspace, pkg, cacheEnv string, args []string) (command, error) {
	path, err := w.peer(ctx, pkg)
	if err != nil {
		return command{}, err
	}
	cache, err := os.MkdirTemp(w.scratch, filepath.Base(pkg))
	return command{env: []string{cacheEnv + "=" + cache}, args: slices.Concat([]string{path}, args), findings: true}, err
}
