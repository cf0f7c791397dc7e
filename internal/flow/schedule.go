package flow

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/finding"
	"github.com/pairlint/pairlint/internal/summary"
)

// maxPasses bounds how often a function in a cycle of calls is summarized.
// A large one gets one pass less.
const (
	maxPasses     = 3
	largeFunction = 200 // instructions
)

// A function is what is known of one function of the package. Summaries are
// computed on demand, callees first. In a cycle a callee's is read before it is
// done, and its readers are summarized again when it changes.
type function struct {
	fn      *ssa.Function
	summary *summary.Function
	writes  writeSet
	locks   map[string]*lockUse
	pending bool
	passes  int
	readers []*function

	checked  bool
	acquires []summary.Acquire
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
		} else if sum = p.in.Imported(c.obj); sum == nil {
			sum = &nothing
		}
		p.imported[c.obj] = sum
	}
	return sum
}

// withoutBody returns the summary of a function that is written in assembly or
// linked by name. It may keep what it is given as an untyped pointer or a function,
// and anything if it returns a pointer.
func withoutBody(sig *types.Signature) *summary.Function {
	sum := new(summary.Function)
	wraps := sig.Results().Len() > 0 && pointee(sig.Results().At(0).Type()) != sig.Results().At(0).Type()
	for i := range sig.Params().Len() {
		if t := sig.Params().At(i).Type(); isKind(t, types.UnsafePointer) || isInterfaceOrFunc(t) || wraps && canHold(t, true) {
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

func (p *Package) isPending(fn *ssa.Function) bool { return p.functions[fn].pending }

func (p *Package) local(fn *ssa.Function) *function {
	f := p.functions[fn]
	if f == nil {
		f = &function{fn: fn, summary: &nothing}
		p.functions[fn] = f
		p.compute(f)
	}
	if n := len(f.readers); p.reader != nil && (n == 0 || f.readers[n-1] != p.reader) {
		f.readers = append(f.readers, p.reader)
	}
	return f
}

func (p *Package) compute(f *function) {
	outer, old := p.reader, f.summary
	p.reader, f.pending = f, true
	f.passes++
	p.contain(f.fn, func() {
		var log *log
		f.summary, log = p.summarize(f.fn)
		f.writes, f.locks = log.writes, log.locks
	})
	p.reader, f.pending = outer, false
	if f.fn.Parent() == nil && f.fn.Synthetic == "" {
		delete(p.bodies, f.fn) // most functions have no acquire, and are not run again
	}
	if len(f.readers) == 0 || f.summary.String() == old.String() {
		return
	}
	for _, reader := range f.readers {
		if !slices.Contains(p.stale, reader) {
			p.stale = append(p.stale, reader)
		}
	}
	f.readers = nil
}

// refresh summarizes again the functions that read a summary which has changed since.
func (p *Package) refresh() {
	for len(p.stale) > 0 {
		f := p.stale[0]
		p.stale = p.stale[1:]
		if f.passes < maxPasses-int(bit(p.family(f.fn).size > largeFunction)) {
			p.compute(f)
		}
	}
}

// acquiresOf returns the obligations that a callee passes to its callers.
func (p *Package) acquiresOf(c *callee) []summary.Acquire {
	if c.fn == nil {
		return p.summaryOf(c).Acquires
	}
	return p.check(c.fn).acquires
}

// check judges the obligations of fn, once.
func (p *Package) check(fn *ssa.Function) *function {
	f := p.functions[fn]
	if f == nil {
		f = &function{fn: fn, summary: &nothing}
		if fn.Synthetic != "package initializer" {
			f = p.local(fn)
		}
		p.functions[fn] = f
	}
	if f.checked {
		return f
	}
	f.checked = true
	p.contain(fn, func() {
		var judgements []*judgement
		var acquires []summary.Acquire
		for _, st := range p.sites(fn) {
			j := p.judge(fn, st)
			acquires = j.addYields(acquires)
			j.run = &run{question: j.question, seenOnSomePath: j.seenOnSomePath} // the terms can go
			judgements = append(judgements, j)
		}
		f.acquires = acquires
		for _, j := range judgements {
			j.dropSurplus(judgements)
			if j.site.presumed && !j.owns {
				continue
			}
			if fn.Synthetic == "" || fn.Synthetic == "package initializer" {
				p.out.Verdicts = append(p.out.Verdicts, j.verdict)
			}
		}
	})
	return f
}

// dropSurplus drops the leaks of a retain whose surplus count an earlier acquire reports.
func (j *judgement) dropSurplus(all []*judgement) {
	covered := slices.ContainsFunc(all, func(earlier *judgement) bool {
		return earlier.site.instr != j.site.instr && earlier.site.pair == j.site.pair && slices.Contains(earlier.joined, j.site.instr) &&
			(earlier.site.instr.Pos() < j.site.instr.Pos() || !slices.Contains(j.joined, earlier.site.instr))
	})
	if covered && j.site.keyed {
		j.verdict.Reports = slices.DeleteFunc(j.verdict.Reports, func(r Report) bool {
			return r.Check == finding.Leak || r.Check == finding.PanicLeak
		})
	}
}

// exported returns the summary of f as importers need it.
func (p *Package) exported(f *function) *summary.Function {
	sum := *f.summary
	sum.Acquires = slices.DeleteFunc(slices.Clone(f.acquires), func(a summary.Acquire) bool {
		// A package that hides a raw handle and never releases one means it to last.
		if pair := p.rules.Pair(a.Pair); pair.Builtin && !pair.ByCall && !p.hasMethodRelease(pair) && a.On == nil && !p.isEverReleased(pair) &&
			!strings.HasPrefix(a.Origin, "C.") {
			return true
		}
		// What a method puts in its own unexported fields is its package's to release.
		return a.On == nil && slices.ContainsFunc(a.Cases[0].Holders, func(h summary.Place) bool {
			return h.Root != summary.Result && slices.ContainsFunc(h.Path, p.fields.owns)
		})
	})
	return sum.Export(p.sealed)
}
