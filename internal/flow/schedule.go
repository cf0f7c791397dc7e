package flow

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/scan"
)

// maxPasses bounds how often a function in a cycle of calls is summarized.
// A large one gets one pass less.
const maxPasses = 3

// A function is the state of the summary of one function of the package. Summaries are
// computed on demand, callees first. In a cycle a callee's is read before it is
// done, and its readers are summarized again when it changes.
type function struct {
	model.Local
	fn      *ssa.Function
	stale   bool // it read a summary that has changed since
	settled bool // its summary is final
	low     int  // the first of the unsettled functions that it leads to
	passes  int
	readers []*function
}

// Local returns what is known of fn, and summarizes it if nothing has asked before.
func (a *analysis) Local(fn *ssa.Function) *model.Local {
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
	if reader := a.reader; reader != nil && !f.settled {
		reader.low = min(reader.low, f.low)
		if n := len(f.readers); n == 0 || f.readers[n-1] != reader {
			f.readers = append(f.readers, reader)
		}
	}
	return &f.Local
}

func (a *analysis) compute(f *function) {
	outer, old := a.reader, f.Summary
	a.reader, f.Pending, f.stale = f, true, false
	f.passes++
	a.contain(f.fn, func() {
		var log *scan.Scanner
		f.Summary, log = a.summarizer.Summarize(f.fn)
		f.Writes, f.Locks = log.Writes, log.Locks
	})
	a.reader, f.Pending = outer, false
	if len(f.readers) == 0 || f.Summary.String() == old.String() {
		return
	}
	for _, reader := range f.readers {
		reader.stale = true
	}
	f.readers = nil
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
			if f.stale && f.passes < maxPasses-int(hash.Bit(a.IR.Family(f.fn).Size > ir.LargeFunction)) {
				a.compute(f)
				again = true
			}
			if first.low = min(first.low, f.low); first.low < index {
				return // a new path leads to a function further out, whose cycle this is part of
			}
		}
	}
	for _, f := range a.unsettled[index:] {
		f.settled, f.readers = true, nil
		if f.fn.Parent() == nil && f.fn.Synthetic == "" {
			a.IR.DropBody(f.fn) // most functions have no acquire, and are not run again
		}
	}
	a.unsettled = a.unsettled[:index]
}
