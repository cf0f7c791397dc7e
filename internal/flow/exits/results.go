package exits

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// UnknownResults returns a new symbol for each result of a call, of which only the type is known. A channel operation has none.
func (r *Returner) UnknownResults(c *state.Call) []*term.Term {
	if c.Common == nil {
		return nil
	}
	declared := c.Signature().Results()
	results := make([]*term.Term, declared.Len())
	for i := range results {
		results[i] = r.Terms.Symbol(c.ID + uint64(i))
		results[i].Type = declared.At(i).Type()
		results[i].Origin, _ = c.Instr.(ssa.Value)
	}
	return results
}

// results returns the results of a call that returns, with what its summary and its rules say of them on every exit.
func (r *Returner) results(s *state.State, c *state.Call, sum *summary.Function) []*term.Term {
	results := r.UnknownResults(c)
	for _, result := range results {
		result.Assumed = sum.Assumed &^ assumption.CheckHolds
	}
	for i, v := range sum.Results {
		results[i].Local, results[i].TypeName = v.Fresh, v.Type
		if v.Same != nil {
			if same := r.Heap.Resolve(s, c, *v.Same); same != nil {
				results[i] = same
			}
		}
	}
	if c.Callee == nil {
		return results
	}
	// Asking twice gives one answer: "if c.pinned() { c.mu.Lock() }; ...; if c.pinned() { c.mu.Unlock() }".
	isRepeatable := sum.Pure && len(c.Callee.Ops) == 0
	isInput := len(sum.Results) > 0 && sum.Results[0].Same != nil
	if isRepeatable && !isInput && r.Goal.IsOwed() {
		results[0] = s.PureResultOf(c, sum, results[0])
	}
	for _, op := range c.Callee.Ops {
		if op.Role != rules.Acquire || op.Value.Root != rules.Result {
			continue
		}
		// What an acquire yields has no other name, unless the summary says that it is an input.
		if handle := results[op.Value.Index]; handle.Place == nil && !handle.IsPath() {
			handle.Local = op.Pair.Kind != rules.Lock
		}
	}
	if cgo.NeverNil(c.Callee.CName) {
		s.Constrain(results[0], summary.AtLeast(1))
	}
	return results
}
