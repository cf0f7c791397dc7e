package firstpass

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// A Function is what the text of one shows.
type Function struct {
	// Callees are the functions outside it whose bodies are at hand, and that it calls or gives to a call.
	Callees []*ssa.Function
	Writes  summary.Writes
	Inputs
	// Pure and Reads are as in a [summary.Function].
	Pure  bool
	Reads []string

	fn       *ssa.Function
	handOffs []handOff
	index    int // among the open functions
	low      int // the first of those that it leads to
	isDone   bool
}

// A Pass has the functions of one package. It reads each when that is first asked for.
type Pass struct {
	model     *model.Model
	functions map[*ssa.Function]*Function
	open      []*Function // those whose cycle of calls is still being read
	makers    map[result]bool
	tests     map[*ssa.Function]map[string][]*ssa.BasicBlock
	retested  map[ssa.Instruction][]string
}

// New returns a pass that has read nothing yet.
func New(m *model.Model) *Pass {
	return &Pass{
		model: m, functions: map[*ssa.Function]*Function{}, makers: map[result]bool{},
		tests: map[*ssa.Function]map[string][]*ssa.BasicBlock{}, retested: map[ssa.Instruction][]string{},
	}
}

// Of returns what the text of fn shows. It must have a body. Callers only read the result.
func (p *Pass) Of(fn *ssa.Function) *Function {
	if f := p.functions[fn]; f != nil {
		return f
	}
	f := &Function{fn: fn, index: len(p.open), low: len(p.open), Callees: p.calleesOf(fn)}
	p.functions[fn], p.open = f, append(p.open, f)
	p.readWrites(f)
	p.readInputs(f)
	for _, fn := range f.Callees {
		if callee := p.Of(fn); !callee.isDone {
			f.low = min(f.low, callee.low)
		}
	}
	if f.low == f.index {
		cycle := slices.Clone(p.open[f.index:])
		p.open = p.open[:f.index]
		p.finish(cycle)
	}
	return f
}

// WritesOf returns what a callee can assign, or nil if its body is out of sight.
func (p *Pass) WritesOf(c *model.Callee) *summary.Writes {
	if c == nil || c.Fn == nil {
		return nil
	}
	return &p.Of(c.Fn).Writes
}

func (p *Pass) calleesOf(fn *ssa.Function) (callees []*ssa.Function) {
	seen := map[*ssa.Function]bool{}
	add := func(c *model.Callee) {
		if c != nil && c.Fn != nil && !seen[c.Fn] && (c.Fn == fn || !ir.IsWithin(c.Fn, fn)) {
			seen[c.Fn], callees = true, append(callees, c.Fn)
		}
	}
	for instr := range ir.Instructions(fn) {
		if call, ok := instr.(ssa.CallInstruction); ok {
			add(p.model.StaticCallee(call.Common()))
			for _, arg := range call.Common().Args {
				if given := ir.FunctionOf(arg); given != nil {
					add(p.model.CalleeOf(given))
				}
			}
		}
	}
	return callees
}

// finish adds to the functions of a cycle, or to one that is in none, what their callees do. Each can call every other.
func (p *Pass) finish(cycle []*Function) {
	var all summary.Writes
	for _, f := range cycle {
		all.AddAll(&f.Writes)
		for _, fn := range f.Callees {
			if callee := p.functions[fn]; callee.isDone {
				all.AddAll(&callee.Writes)
			}
		}
	}
	p.passOn(cycle)
	for _, f := range cycle {
		all.Passed = f.Writes.Passed
		f.Writes, f.handOffs, f.isDone = all, nil, true
		f.Pure, f.Reads = p.purityOf(f.fn)
	}
}
