package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summarize"
)

// A function in a cycle of calls is summarized again while a summary that it has read changes.
// Each pass gives exits that are right, if not as narrow as can be, so few passes are spent on those.
// What it does to its inputs only grows from pass to pass, and is cut short if it has not stopped by the last.
const (
	passesForExits = 3 // a large function gets one less
	maxPasses      = 8 // past it, callers are told that what becomes of the inputs is unseen
)

// A change says how a summary differs from that of the last pass.
type change uint8

const (
	unchanged change = iota
	inExits
	inEffects
)

// A function is the state of the summary of one function of the package. Summaries are
// computed on demand, callees first. In a cycle a callee's is read before it is
// done, and its readers are summarized again when it changes.
type function struct {
	model.Local
	fn      *ssa.Function
	stale   change // the most by which a summary that it read has changed since
	settled bool   // its summary is final
	low     int    // the first of the unsettled functions that it leads to
	passes  int
	readers []*function
	memo    summarize.Memo
}

// Local returns what is known of fn, and summarizes it if nothing has asked before.
func (a *analysis) Local(fn *ssa.Function) *model.Local {
	f := a.visit(fn)
	if n := len(f.readers); a.reader != nil && !f.settled && (n == 0 || f.readers[n-1] != a.reader) {
		f.readers = append(f.readers, a.reader)
	}
	return &f.Local
}

// visit summarizes fn if nothing has asked before. If that is not settled, it is in a cycle with the function that asks.
func (a *analysis) visit(fn *ssa.Function) *function {
	f := a.functions[fn]
	if f == nil {
		f = &function{Local: model.Local{Summary: &model.Nothing}, fn: fn, low: len(a.unsettled)}
		a.functions[fn] = f
		a.unsettled = append(a.unsettled, f)
		index := f.low
		if a.compute(f); f.low == index {
			a.settle(index)
		}
	}
	if a.reader != nil && !f.settled {
		a.reader.low = min(a.reader.low, f.low)
	}
	return f
}

// compute summarizes f once, and marks as stale those that have read its last summary, if this one differs.
func (a *analysis) compute(f *function) {
	outer, old := a.reader, f.Summary
	a.reader, f.Pending, f.stale = f, true, unchanged
	if a.canNarrow(f) {
		f.memo = summarize.Memo{}
	}
	f.passes++
	a.contain(f.fn, func() {
		if f.passes == 1 {
			// A run that waits for a callee's would hold its memory, and a long chain of them all of theirs.
			for _, callee := range a.Engine.First.Of(f.fn).Callees {
				a.visit(callee)
			}
		}
		a.Engine.Transient(func() { a.Summarizer.Summarize(f.fn, &f.Local, &f.memo) })
	})
	a.reader, f.Pending = outer, false
	if len(f.readers) == 0 || f.Summary.Equal(old) {
		return
	}
	how := inExits
	if !f.Summary.SameEffects(old) {
		how = inEffects
	}
	for _, reader := range f.readers {
		reader.stale = max(reader.stale, how)
	}
	f.readers = slices.DeleteFunc(f.readers, func(reader *function) bool { return how == inEffects })
}

// isDue reports whether f is to be summarized again.
func (a *analysis) isDue(f *function) bool {
	switch f.stale {
	case inEffects:
		return f.passes < maxPasses
	case inExits:
		return a.canNarrow(f)
	}
	return false
}

// canNarrow reports whether the next pass over f is one of those that are spent on its exits and cases too.
func (a *analysis) canNarrow(f *function) bool {
	return f.passes < passesForExits-1 || f.passes < passesForExits && a.IR.Family(f.fn).Size <= ir.LargeFunction
}

// settle finishes the cycle of calls that starts at an index of the unsettled
// functions. Those that read a summary which has changed since are summarized
// again, callees first.
func (a *analysis) settle(index int) {
	first := a.unsettled[index]
	for again := true; again; {
		again = false
		for i := len(a.unsettled) - 1; i >= index; i-- {
			f := a.unsettled[i]
			if a.isDue(f) {
				a.compute(f)
				again = true
			}
			if first.low = min(first.low, f.low); first.low < index {
				return // a new path leads to a function further out, whose cycle this is part of
			}
		}
	}
	cycle := slices.Clone(a.unsettled[index:])
	a.unsettled = a.unsettled[:index]
	for _, f := range cycle {
		f.settled, f.readers, f.memo = true, nil, summarize.Memo{}
	}
	for _, f := range cycle {
		if f.stale == inEffects {
			f.Summary = a.Summarizer.CutShort(f.fn, f.Summary)
		}
		if f.fn.Parent() == nil && ir.IsWritten(f.fn) {
			a.IR.DropBody(f.fn) // most functions have no acquire, and are not run again
		}
	}
}
