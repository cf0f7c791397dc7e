package baseline

import (
	"bytes"
	"cmp"
	"context"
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

	"github.com/pairlint/pairlint/internal/sys/lockfile"
	"github.com/pairlint/pairlint/internal/sys/replace"
)

const version = 1

// An entry is a line of the file. It stands for a record for each of its builds.
type entry struct {
	place
	Check   string   `json:"check"`
	Subject string   `json:"subject"`
	Count   int      `json:"count"`
	Exits   []string `json:"exits,omitempty"`
	Builds  []string `json:"builds,omitempty"`
	Code    string   `json:"code,omitempty"`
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

// Edit reads the baseline at path, or starts one, and saves what change makes of
// it. Other processes that do the same wait their turn. A failure leaves an older
// file as it was.
func Edit(ctx context.Context, path string, change func(*Baseline)) error {
	target, _ := filepath.EvalSymlinks(path) // if it is new, it is no link
	target = cmp.Or(target, path)
	unlock, err := lockfile.Lock(ctx, target+".lock")
	if err != nil {
		return fmt.Errorf("writing the baseline: %w", err)
	}
	defer unlock()

	write := replace.File
	b, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		b, write = New(path), create
	} else if err != nil {
		return err
	}
	change(b)
	data := b.encode()
	if len(data) > maxSize {
		err = fmt.Errorf("it would be larger than %d MiB; exclude some files in the rule file", maxSize>>20)
	} else {
		err = write(target, data)
	}
	if err != nil {
		return fmt.Errorf("writing the baseline: %w", err)
	}
	return nil
}

// create makes a file that no reader sees half written. The caller holds the lock.
func create(name string, data []byte) error {
	if _, err := os.Readlink(name); err == nil {
		return os.WriteFile(name, data, 0o666) // the link is to stay
	}
	draft := name + ".new"
	defer func() { _ = os.Remove(draft) }() // it is gone, unless something failed
	if err := os.WriteFile(draft, data, 0o666); err != nil {
		return err
	}
	return os.Rename(draft, name)
}

// Hash changes whenever the entries do.
func (b *Baseline) Hash() string { return fmt.Sprintf("%x", sha256.Sum256(b.encode())) }

// encode puts each entry on a line of its own, sorted, so that the file diffs
// and merges well.
func (b *Baseline) encode() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "{\n  \"version\": %d,\n  \"findings\": [", version)
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	separator := "\n    "
	for _, p := range slices.SortedFunc(maps.Keys(b.records), place.compare) {
		for _, e := range b.entries(p) {
			out.WriteString(separator)
			_ = enc.Encode(e) // strings and an int always encode
			out.Truncate(out.Len() - len("\n"))
			separator = ",\n    "
		}
	}
	out.WriteString("\n  ]\n}\n")
	return out.Bytes()
}

// entries gives the builds that saw the same at p one entry.
func (b *Baseline) entries(p place) []entry {
	var entries []entry
	var last record
	for _, r := range b.records[p] {
		joins := last.build != "" && last.count == r.count && last.compareFindings(r) == 0
		if !joins {
			entries = append(entries, entry{
				place: p, Check: r.check, Subject: r.subject, Count: r.count, Exits: r.exits, Code: b.bodies[p],
			})
		}
		if e := &entries[len(entries)-1]; r.build != "" {
			e.Builds = append(e.Builds, r.build)
		}
		last = r
	}
	return entries
}
