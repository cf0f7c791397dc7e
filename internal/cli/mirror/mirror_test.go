package mirror_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pairlint/pairlint/internal/cli/mirror"
)

func TestChangesStayInTheMirror(t *testing.T) {
	top, dir := mirror.Real(t.TempDir()), filepath.Join(t.TempDir(), "mirror")
	originals := fstest.MapFS{}
	for _, name := range []string{"outside/x", "project/a/edited", "project/a/kept", "project/b/gone", "project/c/x"} {
		originals[name] = &fstest.MapFile{Data: []byte("present")}
	}
	at := func(name string) string { return filepath.Join(top, name) }
	if err := errors.Join(os.CopyFS(top, originals), os.Symlink(at("project/a/edited"), at("project/link"))); err != nil {
		t.Skip(err)
	}
	m, err := mirror.New(dir, at("project"))
	if err != nil {
		t.Fatal(err)
	}
	write := func(name string) error { return m.Write(at(name), strings.NewReader("old")) }
	err = errors.Join(write("project/a/edited"), m.Remove(at("project/b")), write("project/b/other"),
		m.Remove(at("project/c")), write("project/c"), m.Ready())
	if err != nil {
		t.Error(err)
	}
	for name, want := range map[string]string{
		"outside/x": "present", "project/a/kept": "present", "project/b/gone": "",
		"project/a/edited": "old", "project/link": "old", "project/b/other": "old", "project/c": "old",
	} {
		if got, _ := os.ReadFile(m.Path(at(name))); string(got) != want {
			t.Errorf("the image of %s holds %q, want %q", name, got, want)
		}
	}
	if err := m.Close(); err != nil {
		t.Error(err)
	}
	if _, err := os.Lstat(dir); err == nil {
		t.Error("the mirror is left behind")
	}
	for name := range originals {
		if got, err := os.ReadFile(at(name)); string(got) != "present" {
			t.Errorf("the original of %s holds %q, %v", name, got, err)
		}
	}
}
