package packtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// A universe holds packages by path. They are type-checked from source with C
// left unresolved, so that gocv needs no OpenCV.
type universe map[string]*types.Package

// importer resolves the imports of one package.
type importer struct {
	universe
	vendored map[string]string
}

func (i importer) Import(path string) (*types.Package, error) {
	if real, ok := i.vendored[path]; ok {
		path = real
	}
	if pkg := i.universe[path]; pkg != nil {
		return pkg, nil
	}
	return nil, fmt.Errorf("%s is not loaded", path)
}

func load(t *testing.T, goos string, paths ...string) universe {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list", "-e", "-deps", "-json=ImportPath,Dir,GoFiles,CgoFiles,ImportMap"}, paths...)...)
	cmd.Env = append(os.Environ(), "GOOS="+goos, "GOARCH=amd64", "CGO_ENABLED=1")
	u := universe{"unsafe": types.Unsafe}
	for listing := json.NewDecoder(bytes.NewReader(output(t, cmd))); listing.More(); {
		var p struct {
			ImportPath, Dir   string
			GoFiles, CgoFiles []string
			ImportMap         map[string]string
		}
		if err := listing.Decode(&p); err != nil {
			t.Fatal(err)
		}
		if files := slices.Concat(p.GoFiles, p.CgoFiles); files != nil && u[p.ImportPath] == nil {
			u[p.ImportPath] = typeCheck(t, p.ImportPath, p.Dir, files, importer{u, p.ImportMap})
		}
	}
	return u
}

// typeCheck ignores type errors, which C's absence causes. One that matters makes a rule misfit.
func typeCheck(t *testing.T, path, dir string, names []string, imports importer) *types.Package {
	t.Helper()
	fset := token.NewFileSet()
	var files []*ast.File
	for _, name := range names {
		f, err := parser.ParseFile(fset, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, f)
	}
	config := types.Config{Importer: imports, IgnoreFuncBodies: true, FakeImportC: true, Error: func(error) {}}
	pkg, _ := config.Check(path, fset, files, nil)
	return pkg
}

func output(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd.Args[0], err, &stderr)
	}
	return out
}

// fromScript returns a variable that .ci/packs sets, or skips the test.
func fromScript(t *testing.T, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		t.Skipf("%s is not set: run .ci/packs", name)
	}
	return value
}
