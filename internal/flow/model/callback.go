package model

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// callbackSites returns the sites of a call whose callee runs a literal that
// leaves a handle in a variable of the caller:
//
//	err := device.do(func() status { return C.cudaMalloc(&p, n) })
func (m *Model) callbackSites(instr ssa.CallInstruction, c *Callee) []*Site {
	if instr.Value() == nil {
		return nil // it is deferred, or starts a goroutine
	}
	var sites []*Site
	for i, arg := range instr.Common().Args {
		made, ok := ir.Unconverted(arg).(*ssa.MakeClosure)
		if !ok {
			continue
		}
		literal := made.Fn.(*ssa.Function)
		if literal.Parent() == nil || ir.IsLoopBody(literal) {
			continue // a method value captures no variable, and a loop's body runs in place
		}
		acquires := m.Summaries.Acquires(literal)
		for j := range acquires {
			if a := &acquires[j]; fillsCaptured(a) && callsAtOnce(m.SummaryOf(c), i) {
				sites = append(sites, &Site{Instr: instr, Callee: c, Pair: m.Rules.Pair(a.Pair), Acquire: a, Callback: made})
			}
		}
	}
	return sites
}

// fillsCaptured reports whether a literal leaves a new handle under one captured variable, and nowhere else.
func fillsCaptured(a *summary.Acquire) bool {
	holders := a.Cases[0].Holders
	return a.On == nil && len(holders) == 1 && holders[0].Root == summary.Free
}

// relaySites returns the sites of a call whose callee returns what a function argument acquires:
//
//	f, err := retry(func() (*os.File, error) { return os.Open(name) })
func (m *Model) relaySites(instr ssa.CallInstruction, c *Callee) []*Site {
	i := relayedParam(c.Obj)
	if i < 0 || instr.Value() == nil || callOf(m.SummaryOf(c), i) == nil {
		return nil
	}
	arg := ir.Unconverted(instr.Common().Args[i])
	if made, ok := arg.(*ssa.MakeClosure); ok {
		arg = made.Fn
	}
	fn, ok := arg.(*ssa.Function)
	if !ok {
		return nil
	}
	acquires := slices.DeleteFunc(slices.Clone(m.acquiresOf(m.CalleeOf(fn))), func(a summary.Acquire) bool {
		return a.On != nil || slices.ContainsFunc(a.Cases, goesBeyondResults)
	})
	for i := range acquires {
		acquires[i].Parents, acquires[i].Needs = nil, nil
	}
	return m.summarySites(instr, c, acquires)
}

// goesBeyondResults reports whether a yield speaks of inputs, which the caller of a relaying function cannot name.
func goesBeyondResults(y summary.Yield) bool {
	return y.Guard.OnInputs() || slices.ContainsFunc(y.Holders, isInput)
}

func isInput(place summary.Place) bool { return place.Root != summary.Result }

// relayedParam returns i if a generic function returns (T, error), and parameter i is a
// function with those results. No other may be generic: it could be a cache of T. Otherwise it returns -1.
func relayedParam(fn *types.Func) int {
	if fn == nil {
		return -1
	}
	sig := fn.Origin().Signature()
	if sig.Recv() != nil || !returnsValueAndError(sig) || !ir.IsTypeParam(sig.Results().At(0).Type()) {
		return -1
	}
	found := -1
	for i := range sig.Params().Len() {
		t := sig.Params().At(i).Type()
		if f, ok := t.Underlying().(*types.Signature); ok && found < 0 && types.Identical(f.Results(), sig.Results()) {
			found = i
		} else if mayKeepResults(t) {
			return -1
		}
	}
	return found
}

// mayKeepResults reports whether a parameter of a generic function could serve it as a cache.
func mayKeepResults(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam, *types.Map, *types.Pointer, *types.Chan:
		return true
	case *types.Named:
		return t.TypeArgs() != nil
	}
	return false
}

// callOf returns what a function does with parameter i if it can call it, and is done with it when it returns.
func callOf(sum *summary.Function, i int) *summary.Subject {
	for j, s := range sum.Subjects {
		if s.Release != summary.Call || !s.Place.Equal(summary.Place{Root: summary.Param, Index: i}) {
			continue
		}
		if e := summary.Unite(s.Cases); !e.Escapes && len(e.Holders) == 0 {
			return &sum.Subjects[j]
		}
	}
	return nil
}

// callsAtOnce reports whether a function surely calls parameter i on some path, and is done with it when it returns.
func callsAtOnce(sum *summary.Function, i int) bool {
	s := callOf(sum, i)
	return s != nil && slices.ContainsFunc(s.Cases, func(c summary.Case) bool {
		return c.Way == summary.Returns && c.Delta < 0 && !c.Vague
	})
}
