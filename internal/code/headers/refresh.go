package headers

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/cache"
)

const typesFile = "_cgo_gotypes.go"

// Refresh overwrites cgo's output among the Go files of a go vet unit, which the go command has put in a temporary
// directory, with that for the present headers. It takes the environment that the go command gives its tools.
// A nil package, and one that the go command has built from other files, are left alone.
func (p *Package) Refresh(goFiles []string) error {
	i := slices.IndexFunc(goFiles, func(name string) bool { return filepath.Base(name) == typesFile })
	if p == nil || i < 0 {
		return nil
	}
	objdir := filepath.Dir(goFiles[i])
	if !p.explains(goFiles, objdir) {
		return nil
	}
	if p.Problem != "" {
		return errors.New(p.Problem)
	}
	given, err := p.readOutput(objdir)
	if err != nil {
		return err
	}
	key, err := p.key(given)
	if err != nil {
		return err
	}
	store, _ := cache.Open(os.Getenv("GOCACHE")) // without it, cgo runs each time
	var texts [][]byte
	switch {
	case justMade(objdir):
		remember(store, key, given)
		return nil
	case !recall(store, key, &texts):
		if texts, err = p.runCgo(objdir); err != nil {
			return err
		}
		remember(store, key, texts)
	}
	for i, name := range p.outputs() {
		if err := os.WriteFile(filepath.Join(objdir, name), texts[i], 0o666); err != nil {
			return err
		}
	}
	return nil
}

// outputs returns the names of the Go files that cgo writes.
func (p *Package) outputs() []string {
	names := []string{typesFile}
	for _, name := range p.CgoFiles {
		names = append(names, strings.TrimSuffix(name, ".go")+".cgo1.go")
	}
	return names
}

// explains reports whether cgo's output in goFiles is from the files of p. Other tags, SWIG and -cover make others.
func (p *Package) explains(goFiles []string, objdir string) bool {
	made := []string{typesFile}
	for _, name := range goFiles {
		if filepath.Dir(name) == objdir && strings.HasSuffix(name, ".cgo1.go") {
			made = append(made, filepath.Base(name))
		}
	}
	return slices.Equal(made, p.outputs())
}

// justMade reports whether cgo ran in this build. From its cache, the go command restores only the Go files.
func justMade(objdir string) bool {
	_, err := os.Stat(filepath.Join(objdir, "_cgo_export.h"))
	return !errors.Is(err, fs.ErrNotExist)
}

// key covers all that cgo's output depends on. The output that the go command has given stands for its flags, such as
// -asan and -overlay, of which a tool is not told.
func (p *Package) key(given [][]byte) (cache.ActionID, error) {
	h := sha256.New()
	fmt.Fprintf(h, "pairlint cgo %q %q %q %s %s\n", p.ImportPath, p.Dir, p.Flags, p.Digest, p.Watched)
	for _, text := range given {
		fmt.Fprintf(h, "%x\n", sha256.Sum256(text))
	}
	for _, name := range []string{"GOVERSION", "GOOS", "GOARCH", "CC"} {
		fmt.Fprintf(h, "%q\n", os.Getenv(name))
	}
	for _, name := range p.CgoFiles {
		text, err := os.ReadFile(filepath.Join(p.Dir, name))
		if err != nil {
			return cache.ActionID{}, err
		}
		fmt.Fprintf(h, "%q %x\n", name, sha256.Sum256(text))
	}
	return cache.ActionID(h.Sum(nil)), nil
}

// runCgo can pass on the flags of the source as they are: the go command has accepted them by now.
func (p *Package) runCgo(objdir string) ([][]byte, error) {
	scratch, err := os.MkdirTemp(objdir, "cgo")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	args := []string{"-objdir", scratch + string(filepath.Separator), "-importpath", p.ImportPath, "--"}
	args = append(args, p.Flags...)
	for _, name := range p.CgoFiles {
		args = append(args, filepath.Join(p.Dir, name))
	}
	cmd := exec.Command(filepath.Join(os.Getenv("GOTOOLDIR"), "cgo"), args...)
	cmd.Dir = p.Dir
	if said, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("cgo fails on the present headers: %w\n%s", err, strings.TrimSpace(string(said)))
	}
	return p.readOutput(scratch)
}

func (p *Package) readOutput(dir string) ([][]byte, error) {
	var texts [][]byte
	for _, name := range p.outputs() {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, nil
}
