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
	Changed, Harmed            string
}

// A Case is a function to run. If it is a repair, Original is what it was.
type Case struct{ Run, Original func() }

// Main prints one line of JSON for each function.
func Main(cases ...Case) {
	out := json.NewEncoder(os.Stdout)
	for _, c := range cases {
		if err := out.Encode(explore(c)); err != nil {
			log.Fatal(err)
		}
	}
}

func explore(c Case) report {
	r := report{Leaks: map[int]int{}, PanicLeaks: map[int]int{}, Doubles: map[int]int{}}
	oracle.First()
	for more := true; more; more = oracle.Next() {
		if r.Runs++; r.Runs > maxRuns {
			return report{Undecided: "too many runs"}
		}
		if c.Original == nil {
			run(c.Run)
		} else {
			r.compare(c)
		}
		if oracle.Unwound {
			note(r.PanicLeaks, ledger.Lost())
		} else {
			note(r.Leaks, ledger.Lost())
		}
		note(r.Doubles, ledger.Doubles)
		if ledger.Undecided != "" {
			return report{Undecided: ledger.Undecided}
		}
	}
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
	ledger.Reset()
	go func() {
		returned := false
		defer func() {
			// Anything else, such as a nil dereference, is the generator's mistake.
			if r := recover(); r != nil && r != oracle.Fault() {
				panic(r)
			}
			if !returned {
				oracle.Unwound = true
				ledger.Note('p', 0)
			}
			done <- struct{}{}
		}()
		f()
		returned = true
	}()
	<-done
}
