// Package explore runs functions on every sequence of choices.
package explore

import (
	"encoding/json"
	"log"
	"os"

	"example.com/sample/ledger"
	"example.com/sample/oracle"
)

const (
	maxRuns = 20000
	// A fault that first shows in the last iterations allowed suggests that
	// others lie beyond the bound.
	settledIterations = oracle.MaxIterations - 2
)

// A report says what the runs of one function did. Each map leads from a line
// to the fewest iterations with which a run showed the fault there.
type report struct {
	Runs                       int
	Leaks, PanicLeaks, Doubles map[int]int
	Undecided                  string
	Trace                      uint64
}

// Main prints one line of JSON for each function.
func Main(funcs ...func()) {
	out := json.NewEncoder(os.Stdout)
	for _, f := range funcs {
		if err := out.Encode(explore(f)); err != nil {
			log.Fatal(err)
		}
	}
}

func explore(f func()) report {
	r := report{Leaks: map[int]int{}, PanicLeaks: map[int]int{}, Doubles: map[int]int{}}
	oracle.First()
	ledger.Trace = 0
	for more := true; more; more = oracle.Next() {
		if r.Runs++; r.Runs > maxRuns {
			return report{Undecided: "too many runs"}
		}
		ledger.Reset()
		run(f)
		ledger.Note('i', oracle.Iterations)
		if oracle.Unwound {
			ledger.Note('p', r.Runs)
			note(r.PanicLeaks, ledger.Lost())
		} else {
			note(r.Leaks, ledger.Lost())
		}
		note(r.Doubles, ledger.Doubles)
		if ledger.Undecided != "" {
			return report{Undecided: ledger.Undecided}
		}
	}
	r.Trace = ledger.Trace
	for line := range r.Leaks {
		delete(r.PanicLeaks, line)
	}
	for _, faults := range []map[int]int{r.Leaks, r.PanicLeaks, r.Doubles} {
		for _, iterations := range faults {
			if iterations > settledIterations {
				return report{Undecided: "too many iterations"}
			}
		}
	}
	return r
}

func note(faults map[int]int, lines []int) {
	for _, line := range lines {
		if fewest, ok := faults[line]; !ok || oracle.Iterations < fewest {
			faults[line] = oracle.Iterations
		}
	}
}

var done = make(chan struct{})

// run calls f on a goroutine of its own, which f may end.
func run(f func()) {
	go func() {
		returned := false
		defer func() {
			// Anything else, such as a nil dereference, is the generator's mistake.
			if r := recover(); r != nil && r != oracle.Fault() {
				panic(r)
			}
			oracle.Unwound = oracle.Unwound || !returned
			done <- struct{}{}
		}()
		f()
		returned = true
	}()
	<-done
}
