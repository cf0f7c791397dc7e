package patch

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/pairlint/pairlint/internal/report"
)

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func fixFor(t *testing.T, text string, edits ...report.Edit) *report.Fix {
	name := filepath.Join(t.TempDir(), "file.go")
	write(t, name, text)
	return &report.Fix{File: name, Hash: report.Hash([]byte(text)), Edits: edits}
}

func TestSharedEditIsMadeOnce(t *testing.T) {
	shared := report.Edit{Text: "import "}
	first := fixFor(t, "a b", shared, report.Edit{Start: 0, End: 1, Text: "A"})
	second := *first
	second.Edits = []report.Edit{shared, {Start: 2, End: 3, Text: "B"}}
	files, err := Apply([]*report.Fix{first, &second})
	if err != nil || string(files[0].After) != "import A B" {
		t.Errorf("got %q, %v", files, err)
	}
}

func TestChangeSinceAnalysisIsRefused(t *testing.T) {
	fix := fixFor(t, "old", report.Edit{Text: "x"})
	write(t, fix.File, "new")
	if _, err := Apply([]*report.Fix{fix}); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
}

func TestChangeBeforeWritingStopsAllFiles(t *testing.T) {
	kept, changed := fixFor(t, "old", report.Edit{Text: "x"}), fixFor(t, "old", report.Edit{Text: "x"})
	files, err := Apply([]*report.Fix{kept, changed})
	if err != nil {
		t.Fatal(err)
	}
	write(t, changed.File, "new")
	if _, err := Write(t.Context(), files); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
	for name, want := range map[string]string{kept.File: "old", changed.File: "new"} {
		if got, _ := os.ReadFile(name); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

// endsOnceFixed is a context that ends as soon as a file has been written.
type endsOnceFixed struct {
	context.Context
	file File
}

func (c endsOnceFixed) Err() error {
	if now, _ := os.ReadFile(c.file.Name); string(now) == string(c.file.After) {
		return context.Canceled
	}
	return nil
}

func TestInterruptBetweenFiles(t *testing.T) {
	files, err := Apply([]*report.Fix{fixFor(t, "old", report.Edit{Text: "x"}), fixFor(t, "old", report.Edit{Text: "x"})})
	if err != nil {
		t.Fatal(err)
	}
	if n, err := Write(endsOnceFixed{t.Context(), files[0]}, files); n != 1 || !errors.Is(err, context.Canceled) {
		t.Errorf("wrote %d files, with %v", n, err)
	}
	for i, want := range []string{"xold", "old"} {
		got, _ := os.ReadFile(files[i].Name)
		if beside, _ := os.ReadDir(filepath.Dir(files[i].Name)); string(got) != want || len(beside) != 1 {
			t.Errorf("file %d holds %q, want %q; its directory has %v", i, got, want, beside)
		}
	}
}
