//go:build tools

package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	_ "github.com/pairlint/pairlint/golangci" // so that a change in the plugin is not answered from the test cache
)

// TestWithTools runs the scripts that need git, pre-commit, or the golangci-lint
// that .ci/run builds.
func TestWithTools(t *testing.T) {
	golangci := os.Getenv("PAIRLINT_TEST_GOLANGCI")
	if golangci == "" {
		t.Fatal("set PAIRLINT_TEST_GOLANGCI to a golangci-lint built from .ci/golangci-lint, or use .ci/run")
	}
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	p := params(t, "testdata/tools")
	setup := p.Setup
	p.Setup = func(env *testscript.Env) error {
		env.Setenv("GOLANGCI", golangci)
		env.Setenv("GIT_ALLOW_PROTOCOL", "file")
		env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
		if err := setup(env); err != nil {
			return err
		}
		const config = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
		return os.WriteFile(filepath.Join(env.Getenv("HOME"), ".gitconfig"), []byte(config), 0o666)
	}
	p.Cmds["publish"] = func(ts *testscript.TestScript, _ bool, args []string) { publish(ts, checkout, ts.MkAbs(args[0])) }
	testscript.Run(t, p)
}

// publish is "publish DIR": it makes a git repository of pairlint as it is in the work tree.
func publish(ts *testscript.TestScript, checkout, dir string) {
	ts.Check(fs.WalkDir(os.DirFS(checkout), ".", func(name string, e fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case e.IsDir() && name != "." && (e.Name()[0] == '.' || name == "bin"):
			return fs.SkipDir
		case e.IsDir():
			return os.MkdirAll(filepath.Join(dir, name), 0o777)
		case name == ".git" || !e.Type().IsRegular():
			return nil
		}
		return os.WriteFile(filepath.Join(dir, name), []byte(ts.ReadFile(filepath.Join(checkout, name))), 0o666)
	}))
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"commit", "-qm", "Publish"}} {
		ts.Check(ts.Exec("git", append([]string{"-C", dir}, args...)...))
	}
}
