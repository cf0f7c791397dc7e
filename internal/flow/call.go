package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// A call is a call whose function and arguments have been evaluated.
type call struct {
	instr   ssa.Instruction
	common  *ssa.CallCommon // nil for a channel operation
	id      uint64
	callee  *callee // nil if it is a function value that is not known
	value   *term   // the function value, unless the call is static
	args    []*term // the receiver first
	free    []*term // the variables that a literal captures
	sources []ssa.Value
	role    role

	// These describe a deferred call.
	early    bool // it was deferred before the acquire
	panics   bool
	recovers bool
}

// A branch is one way in which a call ends.
type branch struct {
	s       *state
	results []*term
	unwind  *unwind // nil if the call returns
}

func (b branch) fork() branch { return branch{b.s.clone(), slices.Clone(b.results), b.unwind} }

func (b branch) way() summary.Way {
	if b.unwind == nil {
		return summary.Returns
	}
	return b.unwind.way
}

// source returns the SSA value of argument i, or nil for a bound receiver.
func (c *call) source(i int) ssa.Value {
	if i -= len(c.args) - len(c.sources); i >= 0 && i < len(c.sources) {
		return c.sources[i]
	}
	return nil
}

func (c *call) isResolved() bool { return c.callee != nil && !c.callee.abstract }

func (c *call) isMethod() bool { return c.callee != nil && c.callee.method != "" }

func (c *call) name() string {
	if c.callee == nil {
		return ""
	}
	return c.callee.name
}

func (c *call) signature() *types.Signature {
	if c.common == nil {
		return c.callee.sig
	}
	return c.common.Signature()
}

// prepare evaluates the operands of a call, and finds what it calls.
func (r *run) prepare(s *state, instr ssa.CallInstruction) *call {
	common := instr.Common()
	c := &call{instr: instr, common: common, callee: r.pkg.staticCallee(common), sources: common.Args}
	if v := instr.Value(); v != nil {
		c.id = s.top().body.info(v).id
	} else {
		c.id = mix(s.top().body.id, uint64(instr.Block().Index)<<24|uint64(s.top().next))
	}
	if common.IsInvoke() {
		c.sources = append([]ssa.Value{common.Value}, common.Args...)
	}
	c.args = r.values(s, c.sources)
	switch common.Value.(type) {
	case *ssa.Builtin, *ssa.Function:
	default:
		if !common.IsInvoke() {
			c.value = r.value(s, common.Value)
			r.bind(c, c.value)
		}
	}
	r.devirtualize(c)
	return c
}

// bind makes c a call of the function value fn.
func (r *run) bind(c *call, fn *term) {
	if fn = fn.unbox(); fn.kind != closure {
		return
	}
	c.callee = r.pkg.calleeOf(fn.fn)
	if isMethodValue(fn.fn) {
		c.args = slices.Concat(fn.parts, c.args)
	} else {
		c.free = fn.parts
	}
}

// devirtualize makes c a call of the concrete method, where the receiver's type
// is known and no rule speaks of the interface.
func (r *run) devirtualize(c *call) {
	if c.callee == nil || !c.callee.abstract || len(c.callee.Ops) > 0 || c.callee.Func != nil || c.args[0].kind != box {
		return
	}
	if method := r.pkg.methodOf(c.args[0].dynamic, c.callee.obj); method != nil {
		c.callee = method
		c.args = slices.Clone(c.args)
		c.args[0] = c.args[0].base
	}
}

// perform runs a call, and reports whether s goes straight on.
func (r *run) perform(s *state, c *call) bool {
	if c.common != nil {
		if builtin, ok := c.common.Value.(*ssa.Builtin); ok {
			if builtin.Name() == "panic" { // deferred
				r.startUnwinding(s, c.instr, summary.Panics, r.cause(c.instr, summary.Explicit))
				return false
			}
			return r.resume(s, c, []branch{{s: s, results: []*term{r.builtin(s, c, builtin.Name())}}})
		}
	}
	switch {
	case c.callee != nil && c.callee.glue:
		return r.resume(s, c, []branch{{s: s, results: r.unknownResults(c)}})
	case len(c.args) == 1 && c.args[0].kind == closure && isLoopBody(c.args[0].fn):
		r.iterate(s, c)
		return false
	case c.role != goroutine && r.canEnter(s, c):
		r.enter(s, c, c.callee.fn, c.free, c.args)
		return true
	}
	branches, goesOn := r.client.Intercept(s, c)
	if !goesOn {
		return r.resume(s, c, branches)
	}
	succeeds := s.combinesSuccesses(c)
	for _, b := range r.exits(s, c) {
		if succeeds && b.unwind == nil && !b.s.assume(b.results[0], isFalse) {
			continue
		}
		for _, b := range r.applyCall(b, c) {
			if b.unwind == nil {
				r.client.Returned(b, c)
				r.unwrap(b, c)
			}
			branches = append(branches, b)
		}
	}
	return r.resume(s, c, branches)
}

// resume continues each branch of a call, and reports whether the only one is s, returning.
func (r *run) resume(s *state, c *call, branches []branch) bool {
	sure := 0
	for _, b := range branches {
		if b.unwind == nil && len(b.s.doubts) == len(s.doubts) {
			sure++
		}
	}
	straight := false
	for _, b := range branches {
		if b.unwind != nil {
			r.startUnwinding(b.s, b.unwind.at, b.unwind.way, b.unwind.cause)
			continue
		}
		if v, ok := c.instr.(*ssa.Call); ok && len(b.results) > 0 {
			b.s.top().set(v, pack(b.results))
		}
		b.s.forked = b.s.forked || sure != 1 || b.s != s && len(b.s.doubts) > 0
		switch {
		case b.s.forked && c.role == deferred:
			r.merge(b.s)
		case b.s == s && sure == 1 && len(s.doubts) == 0:
			straight = true
		default:
			r.enqueue(b.s)
		}
	}
	return straight
}

// canEnter reports whether the callee is a literal or adapter that can be run in the caller's state.
func (r *run) canEnter(s *state, c *call) bool {
	if c.callee == nil || c.callee.fn == nil || c.callee.obj != nil || len(s.frames) >= maxFrames {
		return false
	}
	fn := c.callee.fn
	if r.client.Claims(s, c) {
		return false
	}
	return !slices.ContainsFunc(s.frames, func(f frame) bool { return f.body.fn == fn })
}

func (r *run) enter(s *state, c *call, fn *ssa.Function, free, args []*term) {
	f := frame{body: r.pkg.body(fn), block: fn.Blocks[0], role: c.role, caller: c.instr, bindings: free}
	for i, v := range fn.FreeVars {
		f.set(v, free[i])
	}
	for i, v := range fn.Params {
		if i < len(args) {
			f.set(v, args[i])
		} else {
			f.set(v, newSymbol(f.body.info(v).id))
		}
	}
	s.frames = append(s.frames, f)
}

// iterate runs a range-over-func statement as the loop it is: the body runs
// again, or the iterator is done.
func (r *run) iterate(s *state, c *call) {
	body := c.args[0]
	if c.value != nil {
		r.lend(s, c.value, loan{call: c.instr})
		if cause, ok := r.canPanic(s, c.instr, c.value, 0); ok && r.canUnwind(s) {
			r.startUnwinding(s.clone(), c.instr, summary.Panics, cause)
		}
	}
	if len(s.frames) < 2*maxFrames {
		next := s.clone()
		r.enter(next, &call{instr: c.instr, role: loopBody}, body.fn, body.parts, nil)
		r.enqueue(next)
	}
	r.merge(s)
}

// spawn runs a go statement. A literal that can release the handle is run on
// the spot, to find the paths on which it does not.
func (r *run) spawn(s *state, c *call) bool {
	c.role = goroutine
	if r.goal.isOwed() && s.ob.count > 0 && r.canEnter(s, c) && r.releasesHandle(s, c) {
		r.enter(s, c, c.callee.fn, c.free, c.args)
		return true
	}
	r.delegate(s)
	if c.callee != nil && c.callee.fn != nil {
		r.loosen(s, c.callee.fn, c.free)
	}
	return r.perform(s, c)
}

// loosen forgets the variables that a literal assigns, now and after each later call.
func (r *run) loosen(s *state, fn *ssa.Function, free []*term) {
	if fn.Parent() == nil {
		return
	}
	for _, i := range r.pkg.family(fn).assigned[fn] {
		r.forgetAt(s, free[i], nil)
		if !slices.Contains(s.volatile, free[i]) {
			s.volatile = append(s.volatile, free[i])
		}
	}
}

// needsLive reports whether a call uses what argument i refers to: it is the receiver, or goes to C,
// or has a bit in the uses of the callee's summary.
func (c *call) needsLive(i int, uses uint64) bool {
	return i == 0 && c.isMethod() || c.callee.c != "" || i < 64 && uses&(1<<i) != 0
}
