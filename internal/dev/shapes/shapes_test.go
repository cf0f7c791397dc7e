package shapes

import (
	"os/exec"
	"testing"
)

// driver prints the least and the most handles that each twin leaves, over many inputs.
const driver = `package main

import (
	"example.com/shape"
	"example.com/shape/res"
)

func main() {
	for _, twin := range []func() error{shape.Sound, shape.Leaky} {
		least, most := 0, 0
		for seed := range uint64(5000) {
			res.Seed, res.Live = seed, 0
			twin()
			least, most = min(least, res.Live), max(most, res.Live)
		}
		println(least, most)
	}
}
`

// TestExecution checks the shapes' own claims, which are the benchmark's oracle.
func TestExecution(t *testing.T) {
	for _, shape := range All {
		t.Run(shape.Name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if _, err := shape.Write(dir, 8); err != nil {
				t.Fatal(err)
			}
			m := module{}
			m.create("driver/main.go").WriteString(driver)
			if err := m.write(dir); err != nil {
				t.Fatal(err)
			}
			cmd := exec.Command("go", "run", "./driver")
			cmd.Dir = dir
			if out, err := cmd.CombinedOutput(); err != nil || string(out) != "0 0\n0 1\n" {
				t.Errorf("want Sound to leave no handle and Leaky one at times; got %v\n%s", err, out)
			}
		})
	}
}
