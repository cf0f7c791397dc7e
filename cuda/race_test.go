//go:build race

package cuda_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

var planted int

func plantRace() { planted++ }

// TestPlantedRace shows that the set-up of TestRandomCloses does not order its
// goroutines so much that the race detector is blind.
func TestPlantedRace(t *testing.T) {
	const variable = "PAIRLINT_TEST_PLANT_RACE"
	if os.Getenv(variable) != "" {
		stampede(yielding(t), 0, 2, plantRace)
		return
	}
	child := exec.Command(os.Args[0], "-test.run=^TestPlantedRace$")
	child.Env = append(os.Environ(), variable+"=1", "GORACE=halt_on_error=1")
	out, err := child.CombinedOutput()
	if err == nil || !strings.Contains(string(out), "DATA RACE") || !strings.Contains(string(out), "plantRace") {
		t.Errorf("the race went unseen: %v\n%s", err, out)
	}
}
