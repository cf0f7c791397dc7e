package patch

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/pairlint/pairlint/internal/gocmd"
	"github.com/pairlint/pairlint/internal/report"
)

// A Refusal is a fix with which its package does not compile.
type Refusal struct {
	Fix    *report.Fix
	Reason string
}

// Compiling returns the fixes that the go command compiles together, tests
// included. Only it can tell whether a cgo file's preamble declares a function.
func Compiling(ctx context.Context, build gocmd.Build, fixes []*report.Fix) (accepted []*report.Fix, refused []Refusal, err error) {
	for batches := [][]*report.Fix{fixes}; len(batches) > 0 && len(batches[0]) > 0; batches = batches[1:] {
		batch := batches[0]
		problem, err := compile(ctx, build, slices.Concat(accepted, batch), batch)
		switch {
		case err != nil:
			return nil, nil, err
		case problem == "":
			accepted = append(accepted, batch...)
		case len(batch) == 1:
			refused = append(refused, Refusal{batch[0], problem})
		default:
			batches = append(batches, batch[:len(batch)/2], batch[len(batch)/2:])
		}
	}
	return accepted, refused, nil
}

// compile returns the first error in the packages of batch, with all the fixes laid over their files.
func compile(ctx context.Context, build gocmd.Build, all, batch []*report.Fix) (problem string, err error) {
	files, err := Apply(all)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "pairlint")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	overlay, err := writeOverlay(dir, files)
	if err != nil {
		return "", err
	}
	var dirs []string
	for _, fix := range batch {
		dirs = append(dirs, filepath.Dir(fix.File))
	}
	slices.Sort(dirs)
	return build.Compile(ctx, overlay, slices.Compact(dirs))
}

func writeOverlay(dir string, files []File) (string, error) {
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for i, f := range files {
		overlay.Replace[f.Name] = filepath.Join(dir, fmt.Sprint(i, ".go"))
		if err := os.WriteFile(overlay.Replace[f.Name], f.After, 0o600); err != nil {
			return "", err
		}
	}
	data, err := json.Marshal(overlay)
	if err != nil {
		return "", err
	}
	name := filepath.Join(dir, "overlay.json")
	return name, os.WriteFile(name, data, 0o600)
}
