package interp

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// prepare evaluates the operands of a call, and finds what it calls.
func (m *Machine) prepare(s *state.State, instr ssa.CallInstruction) *state.Call {
	common := instr.Common()
	c := &state.Call{Instr: instr, Common: common, Callee: m.Model.StaticCallee(common), Sources: common.Args}
	if v := instr.Value(); v != nil {
		c.ID = s.Top().Body.Info(v).ID
	} else {
		c.ID = hash.Mix(s.Top().Body.ID, uint64(instr.Block().Index)<<24|uint64(s.Top().Next))
	}
	if common.IsInvoke() {
		c.Sources = append([]ssa.Value{common.Value}, common.Args...)
	}
	c.Args = m.Values(s, c.Sources)
	switch common.Value.(type) {
	case *ssa.Builtin, *ssa.Function:
	default:
		if !common.IsInvoke() {
			c.Value = m.value(s, common.Value)
			m.Heap.Bind(c, c.Value)
		}
	}
	devirtualize(m.Model, c)
	return c
}

// devirtualize makes c a call of the concrete method, where the receiver's type
// is known and no rule speaks of the interface.
func devirtualize(m *model.Model, c *state.Call) {
	if c.Callee == nil || !c.Callee.Abstract {
		return
	}
	dynamic, value := c.Args[0].Dynamic, c.Args[0].Base
	if c.Args[0].Kind == term.Symbol {
		dynamic, value = m.TypeNamed(c.Args[0].TypeName), c.Args[0] // a result keeps its concrete type
	}
	if isRuled := len(c.Callee.Ops) > 0 || c.Callee.Func != nil; isRuled || dynamic == nil {
		return
	}
	if method := m.MethodOf(dynamic, c.Callee.Obj); method != nil {
		c.Callee, c.Args = method, append([]*term.Term{value}, c.Args[1:]...)
	}
}

// perform runs a call, and reports whether s goes straight on.
func (m *Machine) perform(s *state.State, c *state.Call) bool {
	if c.Common != nil {
		if builtin, ok := c.Common.Value.(*ssa.Builtin); ok {
			if builtin.Name() == "panic" { // deferred
				m.startUnwinding(s, c.Instr, summary.Panics, m.Panics.Cause(c.Instr, summary.Explicit))
				return false
			}
			return m.resume(s, c, []state.Branch{{S: s, Results: []*term.Term{m.builtin(s, c, builtin.Name())}}})
		}
	}
	switch {
	case c.Callee != nil && c.Callee.Glue:
		return m.resume(s, c, []state.Branch{{S: s, Results: m.Exits.UnknownResults(c)}})
	case len(c.Args) == 1 && c.Args[0].Kind == term.Closure && ir.IsLoopBody(c.Args[0].Fn):
		m.iterate(s, c)
		return false
	case c.Role != state.Goroutine && m.canEnter(s, c):
		m.enter(s, c, c.Callee.Fn, c.Free, c.Args)
		return true
	}
	branches, goesOn := m.Client.Intercept(s, c)
	if !goesOn {
		return m.resume(s, c, branches)
	}
	succeeds := s.CombinesSuccesses(c)
	if succeeds {
		m.Assume(s, assumption.StatusIsSuccess)
	}
	for _, b := range m.branchesOf(s, c) {
		if succeeds && b.Unwind == nil && !b.S.Constrain(b.Results[0], summary.False) {
			continue
		}
		for _, b := range m.Effects.ApplyCall(b, c) {
			if b.Unwind == nil {
				m.Client.Returned(b, c)
				m.unwrap(b, c)
			}
			branches = append(branches, b)
		}
	}
	return m.resume(s, c, branches)
}

// resume continues each branch of a call, and reports whether the only one is s, returning.
func (m *Machine) resume(s *state.State, c *state.Call, branches []state.Branch) bool {
	sure := 0
	for _, b := range branches {
		if b.Unwind == nil && len(b.S.Doubts) == len(s.Doubts) {
			sure++
		}
	}
	straight := false
	for _, b := range branches {
		if b.Unwind != nil {
			m.startUnwinding(b.S, b.Unwind.At, b.Unwind.Way, b.Unwind.Cause)
			continue
		}
		if v, ok := c.Instr.(*ssa.Call); ok && len(b.Results) > 0 {
			b.S.Top().Set(v, m.Terms.Pack(b.Results))
		}
		isDoubtfulCopy := b.S != s && len(b.S.Doubts) > 0
		b.S.Forked = b.S.Forked || sure != 1 || isDoubtfulCopy
		switch {
		case b.S.Forked && c.Role == state.Deferred:
			m.Work.Merge(b.S)
		case b.S == s && sure == 1 && len(s.Doubts) == 0:
			straight = true
		default:
			m.Work.Enqueue(b.S)
		}
	}
	return straight
}

// canEnter reports whether the callee is a literal or adapter that can be run in the caller's state.
func (m *Machine) canEnter(s *state.State, c *state.Call) bool {
	isUndeclared := c.Callee != nil && c.Callee.Fn != nil && c.Callee.Obj == nil
	if !isUndeclared || len(s.Frames) >= maxFrames {
		return false
	}
	fn := c.Callee.Fn
	if m.Client.Claims(s, c) {
		return false
	}
	return !slices.ContainsFunc(s.Frames, func(f state.Frame) bool { return f.Body.Fn == fn })
}

func (m *Machine) enter(s *state.State, c *state.Call, fn *ssa.Function, free, args []*term.Term) {
	f := state.Frame{Body: m.IR.Body(fn), Block: fn.Blocks[0], Role: c.Role, Caller: c.Instr, Bindings: free}
	for i, v := range fn.FreeVars {
		f.Set(v, free[i])
	}
	for i, v := range fn.Params {
		if i < len(args) {
			f.Set(v, args[i])
		} else {
			f.Set(v, m.Terms.Symbol(f.Body.Info(v).ID))
		}
	}
	s.Frames = append(s.Frames, f)
}

// iterate runs a range-over-func statement as the loop it is: the body runs
// again, or the iterator is done.
func (m *Machine) iterate(s *state.State, c *state.Call) {
	body := c.Args[0]
	if c.Value != nil {
		m.Effects.Lend(s, c.Value, state.Loan{Call: c.Instr})
		if cause, ok := m.Panics.CanPanic(s, c.Instr, c.Value, c.Common.Value, 0); ok && m.canUnwind(s) {
			m.startUnwinding(s.Clone(), c.Instr, summary.Panics, cause)
		}
	}
	if len(s.Frames) < 2*maxFrames {
		next := s.Clone()
		m.enter(next, &state.Call{Instr: c.Instr, Role: state.LoopBody}, body.Fn, body.Parts, nil)
		m.Work.Enqueue(next)
	} else {
		m.Over = true
	}
	m.Work.Merge(s)
}

// spawn runs a go statement. A literal that can release the handle is run on
// the spot, to find the paths on which it does not. So is one that acquires it for the function.
func (m *Machine) spawn(s *state.State, c *state.Call) bool {
	c.Role = state.Goroutine
	if m.canEnter(s, c) && (c.Callee.Fn == m.Goal.Handoff || owes(m.Run, s) && m.Effects.ReleasesHandle(s, c)) {
		m.enter(s, c, c.Callee.Fn, c.Free, c.Args)
		return true
	}
	m.Delegate(s)
	if c.Callee != nil && c.Callee.Fn != nil {
		m.Heap.HavocAssigned(s, c.Callee.Fn, c.Free)
	}
	return m.perform(s, c)
}

// unwrap makes the result of a call such as SpanFromContext the carrier that it is
// given. So a helper that releases through its parameter has that in its summary.
func (m *Machine) unwrap(b state.Branch, c *state.Call) {
	carrier := c.Callee.Rule().Unwraps
	if carrier == nil || len(b.Results) == 0 {
		return
	}
	if b.Results[0] = m.Heap.Selected(b, c, *carrier); b.S.Carries(b.Results[0]) {
		b.Results[0] = b.S.Ob.Handle
	}
}

// branchesOf returns the ways in which a call can end, without its effects on handles.
func (m *Machine) branchesOf(s *state.State, c *state.Call) []state.Branch {
	rule := c.Callee.Rule()
	if c.Role == state.Goroutine {
		return []state.Branch{{S: s, Results: m.Exits.UnknownResults(c)}}
	}
	s.FailedTest = s.FailedTest || rule.FailsTest
	switch {
	case rule.Exits:
		return nil
	case rule.Goexits:
		return m.Panics.Unwinding(s, c, summary.Goexits, m.Panics.Cause(c.Instr, summary.Contract))
	case rule.Panics == rules.PanicsAlways:
		return m.Panics.Unwinding(s, c, summary.Panics, m.Panics.Cause(c.Instr, summary.Contract))
	}
	sum := m.Model.SummaryOf(c.Callee)
	s.FailedTest = s.FailedTest || m.assertsOnStatus(s, c, sum)
	var branches []state.Branch
	if m.canUnwind(s) {
		branches = m.Panics.Panicking(s, c, sum)
	}
	return append(branches, m.Exits.Returning(s, c, sum)...)
}

// assertsOnStatus reports whether a call can fail the test because the acquire
// succeeded: it is given the acquire's nil error, and that is not known to please it.
func (m *Machine) assertsOnStatus(s *state.State, c *state.Call, sum *summary.Function) bool {
	isStatus := func(t *term.Term) bool { return t.FromAcquire && t.Type != nil && ir.IsError(t.Type) }
	canFailTest := func(e summary.Exit) bool { return e.FailsTest && m.Exits.Fits(state.Branch{S: s}, c, e.Guard) }
	return slices.ContainsFunc(c.Args, isStatus) && slices.ContainsFunc(sum.Exits, canFailTest)
}
