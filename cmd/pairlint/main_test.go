package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this executable in the scripts' PATH as pairlint, so that they
// share one binary and with it the go command's cache.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pairlint": main}) }

// TestScripts runs the command and go vet on small modules. Most import nothing,
// since each new set of rules analyses the imported standard library again.
func TestScripts(t *testing.T) { testscript.Run(t, params(t, "testdata/script")) }

func params(t *testing.T, dir string) testscript.Params {
	t.Helper()
	out, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	var inherited map[string]string
	if err := json.Unmarshal(out, &inherited); err != nil {
		t.Fatal(err)
	}
	modules, err := filepath.Abs("testdata/modules")
	if err != nil {
		t.Fatal(err)
	}
	tool, err := exec.LookPath("pairlint")
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for name, value := range inherited {
				env.Setenv(name, value)
			}
			env.Setenv("GOPROXY", "off")
			env.Setenv("GOTOOLCHAIN", "local")
			env.Setenv("GOFLAGS", "-buildvcs=false")
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("PAIRLINT", tool)
			return os.Mkdir(env.Getenv("HOME"), 0o777)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"module":   copyModule(modules),
			"exits":    exits,
			"findings": findings,
			"analysed": analysed,
			"keep":     keep,
			"replace":  replace,
			"encode":   encode,
			"sarif":    validSARIF,
			"terminal": onTerminal,
		},
	}
}
