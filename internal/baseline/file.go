package baseline

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/pairlint/pairlint/internal/replace"
)

const version = 1

type entry struct {
	key
	Count int `json:"count"`
}

// Read reads the baseline at path, which is absolute.
func Read(path string) (*Baseline, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("reading the baseline: %w", err)
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxSize+1))
	if err != nil {
		return nil, fmt.Errorf("reading the baseline: %w", err)
	}
	return decode(path, data)
}

// Write saves b to its path. A failure leaves an older file as it was.
func (b *Baseline) Write() error {
	data := b.encode()
	old, err := filepath.EvalSymlinks(b.Path)
	switch {
	case len(data) > maxSize:
		err = fmt.Errorf("it would be larger than %d MiB; exclude some files in the rule file", maxSize>>20)
	case errors.Is(err, fs.ErrNotExist):
		err = os.WriteFile(b.Path, data, 0o666)
	case err == nil:
		err = replace.File(old, data)
	}
	if err != nil {
		return fmt.Errorf("writing the baseline: %w", err)
	}
	return nil
}

// Hash changes whenever the entries do.
func (b *Baseline) Hash() string { return fmt.Sprintf("%x", sha256.Sum256(b.encode())) }

// encode puts each entry on a line of its own, sorted, so that the file diffs
// and merges well.
func (b *Baseline) encode() []byte {
	out := fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"findings\": [", version)
	for i, k := range slices.SortedFunc(maps.Keys(b.counts), key.compare) {
		if i > 0 {
			out = append(out, ',')
		}
		line, _ := json.Marshal(entry{k, b.counts[k]}) // strings and an int always encode
		out = fmt.Appendf(out, "\n    %s", line)
	}
	return append(out, "\n  ]\n}\n"...)
}
