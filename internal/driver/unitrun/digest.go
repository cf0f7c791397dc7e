package unitrun

import (
	"crypto/sha256"
	"fmt"
	"go/build"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Digest returns a hash of all that [Unit.Run] shows an analysis, and of the
// originals of the files that cgo rewrote.
func (u *Unit) Digest() ([]byte, error) {
	h, c := sha256.New(), u.config
	fmt.Fprintf(h, "%q\n", []string{c.ImportPath, c.ModulePath, c.ModuleVersion, c.GoVersion, build.Default.GOARCH})
	fmt.Fprintf(h, "%q\n", c.ImportMap) // printed in the order of its keys
	add := func(name string, data []byte) {
		fmt.Fprintf(h, "%q %d\n", name, len(data))
		h.Write(data)
	}
	for _, s := range u.sources {
		add(s.name, s.text)
		if stem, ok := strings.CutSuffix(filepath.Base(s.name), ".cgo1.go"); ok {
			original, err := os.ReadFile(filepath.Join(c.Dir, stem+".go"))
			if err != nil {
				return nil, err
			}
			add(stem, original)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(u.imports)) {
		add(path, u.imports[path])
	}
	return h.Sum(nil), nil
}
