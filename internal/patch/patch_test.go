package patch

import (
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
	if err := Write(files); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
	for name, want := range map[string]string{kept.File: "old", changed.File: "new"} {
		if got, _ := os.ReadFile(name); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}
