package state

import (
	"fmt"
	"math"
	"strings"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// String returns the state on one line, for a trace: where each frame is, then
// the obligation, the constraints, the memory and the deferred calls, if it has any.
//
//	use b1.0 | t0 count=1 | if t1 == 0 | mem t2 -> {.f: t0} | defer Close(t0)
//
// A frame is at a block, before the instruction whose number follows the dot. Printing changes nothing.
func (s *State) String() string {
	var frames, constraints, cells, defers []string
	for i := range s.Frames {
		frames = append(frames, s.Frames[i].position())
		for _, d := range s.Frames[i].Defers {
			defers = append(defers, d.text())
		}
	}
	for _, c := range s.Constraints {
		if !c.Of.Local { // that a new object is not nil goes without saying
			constraints = append(constraints, c.text())
		}
	}
	for _, c := range s.Memory {
		cells = append(cells, fmt.Sprintf("%v -> %v", c.Object, c.Content))
	}
	line := strings.Join(frames, " > ") + " | " + s.Ob.String()
	line += section("if", constraints) + section("mem", cells) + section("defer", defers)
	if len(s.Doubts) > 0 {
		line += fmt.Sprintf(" | doubts=%d", len(s.Doubts))
	}
	return line
}

// maxListed bounds the items in one section of a printed state. The latest are shown.
const maxListed = 16

func section(title string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	if len(items) > maxListed {
		title, items = title+" ...,", items[len(items)-maxListed:]
	}
	return " | " + title + " " + strings.Join(items, ", ")
}

// String returns the handle, its count and the flags that are set, as in "arg0.conn count=1 vague escaped".
func (o Obligation) String() string {
	if o.Handle == nil {
		return "no handle"
	}
	words := []string{fmt.Sprintf("%v count=%d", o.Handle, o.Count)}
	for _, flag := range []struct {
		isSet bool
		word  string
	}{
		{o.Failed, "failed"}, {o.Vague, "vague"}, {o.Loose, "loose"}, {o.Escaped, "escaped"}, {o.Global, "global"},
		{o.Taken, "taken"}, {o.Reacquired, "reacquired"}, {o.Dropped, "dropped"}, {o.Found, "found"}, {o.Delegated, "delegated"},
		{o.Element.Picked, "picked"}, {o.Element.Pending, "pending"}, {o.Element.Skipped, "skipped"},
		{len(o.Loans) > 0, fmt.Sprintf("loans=%d", len(o.Loans))},
		{o.Unknown != "", fmt.Sprintf("unknown=%q", o.Unknown)},
		{o.UnseenIn != "", "unseen=" + o.UnseenIn},
	} {
		if flag.isSet {
			words = append(words, flag.word)
		}
	}
	return strings.Join(words, " ")
}

func (f *Frame) position() string {
	at := fmt.Sprintf("%s b%d.%d", f.Body.Fn.Name(), f.Block.Index, f.Next)
	switch {
	case f.Unwinding == nil:
		return at
	case f.Unwinding.Way == summary.Goexits:
		return at + " exiting"
	case f.Recovered:
		return at + " recovered"
	}
	return at + " panicking"
}

func (c *Call) text() string {
	name := c.Name()
	if c.Value != nil && !c.IsMethod() {
		name = c.Value.String()
	}
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		args[i] = arg.String()
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}

// text returns the constraint as a condition in Go.
func (c Constraint) text() string {
	of := c.Of.String()
	if c.Of.Kind == term.Operation {
		of = "(" + of + ")"
	}
	if c.In.Lo == c.In.Hi {
		return fmt.Sprintf("%s == %d", of, c.In.Lo)
	}
	var tests []string
	if c.In.Lo != math.MinInt64 {
		tests = append(tests, fmt.Sprintf("%s >= %d", of, c.In.Lo))
	}
	if c.In.Hi != math.MaxInt64 {
		tests = append(tests, fmt.Sprintf("%s <= %d", of, c.In.Hi))
	}
	for _, n := range c.In.Not {
		tests = append(tests, fmt.Sprintf("%s != %d", of, n))
	}
	return strings.Join(tests, " && ")
}
