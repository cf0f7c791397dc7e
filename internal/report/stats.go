package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
)

// Stats say how the obligations of the reported files ended.
type Stats struct {
	Released, Reported int
	Undecided          []Undecided
	// Steps is the work that the packages took, in the unit of the budgets.
	Steps int
}

// An Undecided is an obligation that was neither shown released nor reported.
type Undecided struct {
	Position
	Func, Pair, Reason string
}

// Add counts the obligations of other as well.
func (s *Stats) Add(other Stats) {
	s.Released += other.Released
	s.Reported += other.Reported
	s.Steps += other.Steps
	s.Undecided = append(s.Undecided, other.Undecided...)
}

// Write lists the undecided obligations with files named from dir, then the totals.
func (s *Stats) Write(w io.Writer, dir string) error {
	out := bufio.NewWriter(w)
	// The lines are indented so that nothing takes them for findings.
	for _, u := range slices.SortedStableFunc(slices.Values(s.Undecided), func(a, b Undecided) int { return a.Compare(b.Position) }) {
		why := Printable(fmt.Sprintf("%s in %s: %s", u.Pair, u.Func, u.Reason))
		fmt.Fprint(out, Aside(fmt.Sprintf("    %s: undecided: %s\n", u.From(dir), why)))
	}
	fmt.Fprintf(out, "pairlint: %s\n", Count(s.Steps, "step"))
	total := s.Released + s.Reported + len(s.Undecided)
	fmt.Fprintf(out, "pairlint: %s: %d released, %d reported, %d undecided (%.1f%%)\n",
		Count(total, "obligation"), s.Released, s.Reported, len(s.Undecided), 100*float64(len(s.Undecided))/float64(max(total, 1)))
	return out.Flush()
}
