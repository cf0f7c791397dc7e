package proptest

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	modulePath = "example.com/sample"
	// packagePrefix, with a number, names a package of generated functions.
	packagePrefix = "funcs"
	// packageSize keeps the compiler's memory small however large the sample.
	packageSize = 250
)

//go:embed all:testdata/module
var support embed.FS

// writeModule writes all of the module but the functions into dir, which must
// not hold one already.
func writeModule(dir string) error {
	files, err := fs.Sub(support, "testdata/module")
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, files); err != nil {
		return err
	}
	return writeFile(filepath.Join(dir, "go.mod"), "module "+modulePath+"\n\ngo 1.26.0\n")
}

// writePackage writes declarations as the package dir/name, with the imports
// that they mention.
func writePackage(dir, name, decls string) error {
	var b strings.Builder
	fmt.Fprintf(&b, "package %s\n\n", name)
	if strings.Contains(decls, "runtime.") {
		b.WriteString("import \"runtime\"\n")
	}
	for _, pkg := range []string{"explore", "helper", "ledger", "oracle", "res"} {
		if strings.Contains(decls, pkg+".") {
			fmt.Fprintf(&b, "import %q\n", modulePath+"/"+pkg)
		}
	}
	return writeFile(filepath.Join(dir, name, name+".go"), b.String()+"\n"+decls)
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o666)
}

// goEnv returns an environment in which the go command sees only the module.
func goEnv() []string { return append(os.Environ(), "GOWORK=off", "GOFLAGS=-buildvcs=false") }
