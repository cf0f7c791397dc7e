package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// A site is a call that creates an obligation, by a rule or by the callee's summary.
type site struct {
	instr    ssa.Instruction
	callee   *callee
	pair     *rules.Pair
	op       *rules.Op
	acquire  *summary.Acquire
	callback *ssa.MakeClosure // if the acquire is in a literal that the callee runs
	channel  ssa.Value        // if the call is a send on a semaphore

	// presumed says that the callee is not known, and only its signature suggests an acquire.
	presumed bool
	makes    bool     // and its name too
	keyed    bool     // the handle exists before the call
	name     string   // the field or global that names a keyed handle
	horizon  int      // for how many instructions the handle is followed after its release
	ahead    blockSet // the blocks from which it can be reached; nil if unknown
}

// origin returns the function that the rules list as the acquire.
func (st *site) origin() string {
	if st.acquire != nil {
		return st.acquire.Origin
	}
	return st.callee.full
}

func (st *site) borrows() bool { return st.op != nil && st.op.Role == rules.Borrow }

// countsFromZero reports whether the handle had no count before the site, so that going below is a fault.
func (st *site) countsFromZero() bool {
	return !st.keyed || st.pair.Kind != rules.Refcount && st.pair.Owed == rules.Always
}

// sites returns the acquires of fn, and of the literals that run in place in it.
func (p *Package) sites(fn *ssa.Function) []*site {
	var sites []*site
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			switch instr := instr.(type) {
			case *ssa.Call, *ssa.Defer:
				sites = append(sites, p.callSites(instr.(ssa.CallInstruction))...)
			case *ssa.Send:
				sites = append(sites, p.channelSites(instr, instr.Chan)...)
			case *ssa.Select:
				for _, state := range instr.States {
					if state.Send != nil {
						sites = append(sites, p.channelSites(instr, state.Chan)...)
					}
				}
			}
		}
	}
	for _, literal := range fn.AnonFuncs {
		if p.family(fn).runsInPlace(literal) {
			sites = append(sites, p.sites(literal)...)
		}
	}
	return sites
}

func (p *Package) callSites(instr ssa.CallInstruction) []*site {
	common := instr.Common()
	c := p.staticCallee(common)
	if c == nil || c.abstract && len(c.Ops) == 0 {
		return p.presumedSites(instr)
	}
	var sites []*site
	for i := range c.Ops {
		if op := &c.Ops[i]; op.Role != rules.Release {
			st := &site{instr: instr, callee: c, pair: op.Pair, op: op, keyed: isKeyed(op)}
			if st.keyed {
				st.name = keyedName(common, c, op)
			}
			sites = append(sites, st)
		}
	}
	if len(c.Ops) > 0 || c.fn != nil && p.family(c.fn).runsInPlace(c.fn) {
		return sites
	}
	sites = append(p.callbackSites(instr, c), p.relaySites(instr, c)...)
	return append(sites, p.summarySites(instr, c, p.acquiresOf(c))...)
}

// summarySites returns a site for each obligation that a call passes to its caller.
func (p *Package) summarySites(instr ssa.CallInstruction, c *callee, acquires []summary.Acquire) []*site {
	var sites []*site
	for i := range acquires {
		a := &acquires[i]
		// Behind a test's interfaces there is usually a fake, which holds nothing.
		if pair := p.rules.Pair(a.Pair); pair != nil && (!a.Presumed || !p.inTest(instr.Parent())) {
			st := &site{instr: instr, callee: c, pair: pair, acquire: a, keyed: a.On != nil, presumed: a.Presumed, makes: a.Presumed}
			if st.keyed {
				st.name = placeName(*a.On)
			}
			sites = append(sites, st)
		}
	}
	return sites
}

// keyedName returns the field or global that holds the operand of op, as far as the call's text shows.
func keyedName(common *ssa.CallCommon, c *callee, op *rules.Op) string {
	args := common.Args
	if closure, ok := common.Value.(*ssa.MakeClosure); ok {
		args = slices.Concat(closure.Bindings, args)
	} else if common.IsInvoke() {
		args = slices.Concat([]ssa.Value{common.Value}, args)
	}
	switch op.Value.Root {
	case rules.NoValue:
		return pairKey(op.Pair)
	case rules.Recv:
		return valueName(args[0])
	}
	return valueName(args[op.Value.Index+int(bit(c.method != ""))])
}

func valueName(v ssa.Value) string {
	for {
		switch inner := v.(type) {
		case *ssa.UnOp:
			v = inner.X
		case *ssa.IndexAddr:
			v = inner.X
		case *ssa.Field:
			return structField(inner.X.Type(), inner.Field).Name()
		default:
			name, _ := locationName(v)
			return name
		}
	}
}

func placeName(place summary.Place) string {
	for _, step := range slices.Backward(place.Path) {
		if step.Kind == summary.Field {
			return step.Name
		}
	}
	return place.Global
}

// anchor returns the instruction of fn that runs the site, or nil if there are several or it is deferred.
func (p *Package) anchor(st *site, fn *ssa.Function) ssa.Instruction {
	anchor := st.instr
	for anchor.Parent() != fn {
		uses := p.family(fn).uses[anchor.Parent()]
		if len(uses) != 1 {
			return nil
		}
		anchor = uses[0]
	}
	if _, isDeferred := anchor.(*ssa.Defer); isDeferred {
		return nil
	}
	return anchor
}

// locate finds the blocks of fn from which the site can be reached.
func (p *Package) locate(st *site, fn *ssa.Function) {
	if anchor := p.anchor(st, fn); anchor != nil {
		st.ahead = newBlockSet(fn)
		st.ahead.addBackward(anchor.Block(), nil)
	}
}
