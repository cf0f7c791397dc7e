package proptest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/report/finding"
)

// An Outcome is what all the runs of one function showed.
type Outcome struct {
	Faults []Fault // sorted
	Runs   int
	// Changed, if not empty, shows a run of a repair that differs from the original's by more than
	// releases of what that lost. Harmed shows one that releases what other code needs, or holds a lock that it wants.
	Changed, Harmed string
	// Undecided, if not empty, says why the function cannot be judged.
	Undecided string
}

// Execute builds the functions and runs each on every sequence of choices. It
// returns their outcomes in the same order.
func Execute(ctx context.Context, funcs []Func) ([]Outcome, error) {
	dir, err := os.MkdirTemp("", "proptest")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := writeProgram(dir, funcs); err != nil {
		return nil, err
	}
	// Optimising would take longer than the runs do.
	program := filepath.Join(dir, "program.exe")
	build := exec.CommandContext(ctx, "go", "build", "-gcflags="+modulePath+"/"+packagePrefix+"...=-N -l", "-ldflags=-s -w", "-o", program, ".")
	build.Dir, build.Env = dir, goEnv()
	if out, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the functions: %w\n%s", err, out)
	}
	var stderr bytes.Buffer
	run := exec.CommandContext(ctx, program)
	// Runs take turns, and a second thread only makes each turn cost a wake-up.
	run.Env, run.Stderr = append(os.Environ(), "GOMAXPROCS=1"), &stderr
	out, err := run.Output()
	if err != nil {
		return nil, fmt.Errorf("running the functions: %w\n%s", err, &stderr)
	}
	return decodeOutcomes(out, len(funcs))
}

func writeProgram(dir string, funcs []Func) error {
	if err := writeModule(dir); err != nil {
		return err
	}
	var imports, calls strings.Builder
	for i, chunk := range slices.Collect(slices.Chunk(funcs, packageSize)) {
		var decls, table strings.Builder
		for _, f := range chunk {
			source, err := instrument(f.Source)
			if err != nil {
				return fmt.Errorf("%s: %w", f.Name, err)
			}
			decls.WriteString(source + "\n")
			original := "nil"
			if rename := strings.NewReplacer(f.Name+"(", f.Name+"Before("); f.Original != "" {
				decls.WriteString(rename.Replace(f.Original) + "\n")
				original = "func() { " + rename.Replace(f.Call) + " }"
			}
			fmt.Fprintf(&table, "explore.Case{Run: func() { %s }, Original: %s},\n", f.Call, original)
		}
		name := fmt.Sprint(packagePrefix, i)
		fmt.Fprintf(&decls, "func Explore() {\nexplore.Main(\n%s)\n}\n", &table)
		if err := writePackage(dir, name, decls.String()); err != nil {
			return err
		}
		fmt.Fprintf(&imports, "import %q\n", modulePath+"/"+name)
		fmt.Fprintf(&calls, "%s.Explore()\n", name)
	}
	return writeFile(filepath.Join(dir, "main.go"), fmt.Sprintf("package main\n%sfunc main() {\n%s}\n", &imports, &calls))
}

// decodeOutcomes reads the reports that package explore prints.
func decodeOutcomes(out []byte, n int) ([]Outcome, error) {
	outcomes := make([]Outcome, n)
	in := json.NewDecoder(bytes.NewReader(out))
	for i := range outcomes {
		var report struct {
			Runs                       int
			Leaks, PanicLeaks, Doubles map[int]int
			Undecided, Changed, Harmed string
		}
		if err := in.Decode(&report); err != nil {
			return nil, fmt.Errorf("reading report %d of %d: %w", i+1, n, err)
		}
		var faults []Fault
		for check, lines := range map[string]map[int]int{
			finding.Leak:          report.Leaks,
			finding.PanicLeak:     report.PanicLeaks,
			finding.DoubleRelease: report.Doubles,
		} {
			for line := range lines {
				faults = append(faults, Fault{line, check})
			}
		}
		slices.SortFunc(faults, compareFaults)
		outcomes[i] = Outcome{Faults: faults, Runs: report.Runs, Changed: report.Changed, Harmed: report.Harmed, Undecided: report.Undecided}
	}
	return outcomes, nil
}
