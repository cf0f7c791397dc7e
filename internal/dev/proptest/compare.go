package proptest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Fault is a check's name at a line, counted from the function's first.
type Fault struct {
	Line  int
	Check string
}

func (f Fault) String() string { return fmt.Sprintf("%d:%s", f.Line, f.Check) }

func compareFaults(a, b Fault) int {
	return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Check, b.Check))
}

// A Finding is a fault that the analyzer reported.
type Finding struct {
	Fault
	Message string
}

// A Disagreement is a function whose findings are not its faults.
type Disagreement struct {
	Func Func
	Want []Fault
	Got  []Finding
}

// Compare returns the disagreements with the findings of each function, by name,
// the shortest function first. A fault that is reported twice is one of them.
func Compare(s *Sample, findings map[string][]Finding) []Disagreement {
	var all []Disagreement
	for i, f := range s.Funcs {
		d := Disagreement{Func: f, Want: s.Outcomes[i].Faults, Got: findings[f.Name]}
		if !slices.Equal(d.Want, d.reported()) {
			all = append(all, d)
		}
	}
	slices.SortStableFunc(all, func(a, b Disagreement) int {
		return cmp.Compare(strings.Count(a.Func.Source, "\n"), strings.Count(b.Func.Source, "\n"))
	})
	return all
}

func (d Disagreement) reported() []Fault {
	var faults []Fault
	for _, f := range d.Got {
		faults = append(faults, f.Fault)
	}
	slices.SortFunc(faults, compareFaults)
	return faults
}

// String lists the function, with what was wanted and what was reported.
func (d Disagreement) String() string {
	var b strings.Builder
	for i, text := range slices.Collect(strings.Lines(d.Func.Source)) {
		fmt.Fprintf(&b, "%3d  %s", i+1, strings.ReplaceAll(text, "\t", "    "))
	}
	fmt.Fprintf(&b, "want %v\ngot  %v\n", d.Want, d.reported())
	for _, f := range d.Got {
		fmt.Fprintf(&b, "     %v: %s\n", f.Fault, f.Message)
	}
	return b.String()
}
