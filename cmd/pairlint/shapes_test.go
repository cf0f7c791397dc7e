package main

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/cli"
	"github.com/pairlint/pairlint/internal/dev/shapes"
)

// TestShapes runs the benchmark's growth shapes at a tenth of their size.
func TestShapes(t *testing.T) {
	for _, shape := range shapes.All {
		t.Run(shape.Name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			leak, err := shape.Write(dir, shape.Full/10)
			if err != nil {
				t.Fatal(err)
			}
			out, err := exec.Command("pairlint", "-C", dir, "-config=off", "-baseline=off", "-stats").CombinedOutput()
			if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != cli.Findings {
				t.Fatalf("%v\n%s", err, out)
			}
			found := findingLine.FindAllStringSubmatch(string(out), -1)
			if len(found) != 1 || found[0][1] != leak.String() || found[0][3] != "leak" || !strings.Contains(string(out), " 0 undecided") {
				t.Errorf("want a leak at %s, and all else shown released:\n%s", leak, out)
			}
		})
	}
}
