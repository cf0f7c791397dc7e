package flow

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// maxPasses bounds how often a function in a cycle of calls is summarized.
// A large one gets one pass less.
const maxPasses = 3

// A Local is what is known so far of a function whose body is at hand.
type Local struct {
	summary *summary.Function // less its acquires
	writes  writeSet
	locks   map[lockID]*lockUse
	pending bool // it is being summarized
}

// A function is the state of the summary of one function of the package. Summaries are
// computed on demand, callees first. In a cycle a callee's is read before it is
// done, and its readers are summarized again when it changes.
type function struct {
	Local
	fn      *ssa.Function
	stale   bool // it read a summary that has changed since
	settled bool // its summary is final
	low     int  // the first of the unsettled functions that it leads to
	passes  int
	readers []*function
}

var nothing summary.Function

// summaryOf returns the summary of a callee, less its acquires. It is never nil.
func (p *Package) summaryOf(c *callee) *summary.Function {
	switch {
	case c == nil || c.abstract || c.c != "" || c.glue:
		return &nothing
	case c.fn != nil:
		return p.local(c.fn).summary
	}
	sum := p.imported[c.obj]
	if sum == nil {
		if c.obj.Pkg() == p.ssa.Pkg {
			sum = withoutBody(c.sig)
		} else if sum = p.importedSummary(c.obj); sum == nil {
			sum = &nothing
		}
		p.imported[c.obj] = sum
	}
	return sum
}

// withoutBody returns the summary of a function that is written in assembly or
// linked by name. It may keep what it is given as an untyped pointer or a function,
// and anything if it returns a pointer. One that works on a string is taken to be pure.
func withoutBody(sig *types.Signature) *summary.Function {
	sum := new(summary.Function)
	sum.Pure = sig.Results().Len() == 1 && sig.Params().Len() > 0 && isKind(sig.Params().At(0).Type(), types.String)
	wraps := sig.Results().Len() > 0 && pointee(sig.Results().At(0).Type()) != sig.Results().At(0).Type()
	for i := range sig.Params().Len() {
		t := sig.Params().At(i).Type()
		if sum.Pure = sum.Pure && basicInfo(t)&types.IsConstType != 0; isKind(t, types.UnsafePointer) || isInterfaceOrFunc(t) || wraps && canHold(t, true) {
			place := summary.Place{Root: summary.Param, Index: i + int(bit(sig.Recv() != nil))}
			sum.Subjects = append(sum.Subjects, summary.Subject{Place: place, Cases: []summary.Case{{Effect: summary.Effect{Lent: true}}}})
		}
	}
	return sum
}

// writesOf returns what a callee can assign, or nil if its body is out of sight.
func (p *Package) writesOf(c *callee) *writeSet {
	if c == nil || c.fn == nil {
		return nil
	}
	return &p.local(c.fn).writes
}

// local returns what is known of fn, and summarizes it if nothing has asked before.
func (p *Package) local(fn *ssa.Function) *Local {
	f := p.functions[fn]
	if f == nil {
		f = &function{Local: Local{summary: &nothing}, fn: fn, low: len(p.unsettled)}
		p.functions[fn] = f
		p.unsettled = append(p.unsettled, f)
		index := f.low
		if p.compute(f); f.low == index {
			p.settle(index)
		}
	}
	if reader := p.reader; reader != nil && !f.settled {
		reader.low = min(reader.low, f.low)
		if n := len(f.readers); n == 0 || f.readers[n-1] != reader {
			f.readers = append(f.readers, reader)
		}
	}
	return &f.Local
}

func (p *Package) compute(f *function) {
	outer, old := p.reader, f.summary
	p.reader, f.pending, f.stale = f, true, false
	f.passes++
	p.contain(f.fn, func() {
		var log *log
		f.summary, log = p.summarize(f.fn)
		f.writes, f.locks = log.writes, log.locks
	})
	p.reader, f.pending = outer, false
	if len(f.readers) == 0 || f.summary.String() == old.String() {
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
func (p *Package) settle(index int) {
	first := p.unsettled[index]
	for again := true; again; {
		again = false
		for i := len(p.unsettled) - 1; i >= index; i-- {
			f := p.unsettled[i]
			if f.stale && f.passes < maxPasses-int(bit(p.family(f.fn).size > largeFunction)) {
				p.compute(f)
				again = true
			}
			if first.low = min(first.low, f.low); first.low < index {
				return // a new path leads to a function further out, whose cycle this is part of
			}
		}
	}
	for _, f := range p.unsettled[index:] {
		f.settled, f.readers = true, nil
		if f.fn.Parent() == nil && f.fn.Synthetic == "" {
			delete(p.bodies, f.fn) // most functions have no acquire, and are not run again
		}
	}
	p.unsettled = p.unsettled[:index]
}
