package baseline

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
)

const version = 1

type entry struct {
	key
	Count int `json:"count"`
}

// Read reads the baseline at path, which is absolute.
func Read(path string) (*Baseline, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("reading the baseline: %w", err)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var file struct {
		Version  int     `json:"version"`
		Findings []entry `json:"findings"`
	}
	err = json.Unmarshal(data, &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: not a baseline: %w", path, line, err)
	}
	switch {
	case file.Version > version:
		return nil, fmt.Errorf("%s: the baseline has version %d, and this pairlint reads version %d", path, file.Version, version)
	case err != nil:
		return nil, fmt.Errorf("%s: not a baseline: %w", path, err)
	case file.Version != version:
		return nil, fmt.Errorf(`%s: not a baseline: it lacks "version": %d`, path, version)
	}
	b := New(path)
	for i, e := range file.Findings {
		if e.File == "" || e.Check == "" || e.Count < 1 {
			return nil, fmt.Errorf("%s: not a baseline: entry %d needs a file, a check and a positive count", path, i+1)
		}
		b.counts[e.key] += e.Count
	}
	return b, nil
}

// Write saves b to its path.
func (b *Baseline) Write() error {
	if err := os.WriteFile(b.Path, b.encode(), 0o666); err != nil {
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
