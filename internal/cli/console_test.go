package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestProgressGivesWayToOutput(t *testing.T) {
	path := filepath.Join(t.TempDir(), "screen")
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	c := &console{file: file, terminal: true}
	c.setStatus("analysed 1 of 2 packages")
	c.draw()
	fmt.Fprint(c, "half a ")
	c.draw()
	fmt.Fprint(c, "line\n")
	c.draw()
	c.say("done")

	const progress = "\r\x1b[Kpairlint: analysed 1 of 2 packages\r\x1b[K"
	got, err := os.ReadFile(path)
	if want := progress + "half a line\n" + progress + "pairlint: done\n"; err != nil || string(got) != want {
		t.Errorf("the screen got %q, %v; want %q", got, err, want)
	}
}
