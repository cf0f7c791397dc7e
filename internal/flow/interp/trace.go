package interp

import (
	"fmt"
	"strings"

	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// A tracer is given the lines of a trace. Callers test it for nil first, so that nothing is formatted in vain.
type tracer func(line string)

// run tells of a run that starts in s.
func (t tracer) run(m *Machine, s *state.State) {
	goal := "an input"
	switch {
	case m.Goal.Everything:
		goal = "all inputs"
	case m.Goal.Rough:
		goal = "a sketch of an acquire"
	case m.Goal.IsOwed():
		goal = "an acquire"
	case !m.Goal.Release.IsZero():
		goal += " released by " + m.Goal.Release.String()
	}
	if m.Goal.IsOwed() {
		goal += " of " + m.Goal.Pair.Name
	}
	t(fmt.Sprintf("run %s from b%d for %s, panics=%v budget=%d", m.Fn, s.Top().Block.Index, goal, m.Level, m.Budget))
}

// meeting tells of a state that has been compared with the others at its point.
func (t tracer) meeting(s *state.State, isAdmitted bool) {
	if isAdmitted {
		t(fmt.Sprintf("admitted: %v", s))
	} else {
		t(fmt.Sprintf("merged: %v", s))
	}
}

var ways = [...]string{summary.Returns: "returns", summary.Panics: "panics", summary.Goexits: "goexits", summary.Stops: "stops"}

// String returns the outcome on one line, for people: "returns at line 7 | t1 count=1 | if result0 != 0".
func (o *Outcome) String() string {
	var b strings.Builder
	if o.Check != "" {
		b.WriteString(o.Check)
	} else {
		b.WriteString(ways[o.Way])
	}
	if o.At != nil && o.At.Pos().IsValid() {
		fmt.Fprintf(&b, " at line %d", o.At.Parent().Prog.Fset.Position(o.At.Pos()).Line)
	}
	fmt.Fprintf(&b, " | %v", o.Ob)
	for _, cond := range o.Guard {
		fmt.Fprintf(&b, " | if %s", condText(cond))
	}
	for _, h := range o.Holdings {
		fmt.Fprintf(&b, " | in %v", h.At)
	}
	if len(o.Doubts) > 0 {
		fmt.Fprintf(&b, " | doubts=%d", len(o.Doubts))
	}
	return b.String()
}

func condText(cond summary.Cond) string {
	of := summary.Place{Root: cond.Root, Index: cond.Index}.String()
	if cond.Field != "" {
		of += "." + cond.Field
	}
	if cond.Len {
		of = "len(" + of + ")"
	}
	switch in := cond.Range; {
	case in.Lo == in.Hi:
		return fmt.Sprintf("%s == %d", of, in.Lo)
	case in.Equal(summary.NonZero()):
		return of + " != 0"
	case in.Equal(summary.AtLeast(in.Lo)):
		return fmt.Sprintf("%s >= %d", of, in.Lo)
	}
	return fmt.Sprintf("%s in %+v", of, cond.Range)
}
