package firstpass

import (
	"go/token"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
)

// Retested returns the fields and globals that a function has tested on its way to an instruction, and tests again after it.
// The second test would be idle unless they can change there:
//
//	if q.closed { return }
//	q.mu.Lock()
//	if q.closed { ... }
//
// One that both ways of the first test lead to is no such sign, as in "if q.shared { q.mu.Lock() }; if q.shared { q.mu.Unlock() }".
func (p *Pass) Retested(at ssa.Instruction) []string {
	names, known := p.retested[at]
	if known {
		return names
	}
	for name, tests := range p.testsIn(at.Parent()) {
		isBefore := func(test *ssa.BasicBlock) bool {
			return slices.ContainsFunc(test.Succs, func(way *ssa.BasicBlock) bool {
				return len(way.Preds) == 1 && way.Dominates(at.Block())
			})
		}
		if slices.ContainsFunc(tests, isBefore) && slices.ContainsFunc(tests, at.Block().Dominates) {
			names = append(names, name)
		}
	}
	p.retested[at] = names
	return names
}

// testsIn returns the blocks of fn that end in a test of each field or global, if there are several.
func (p *Pass) testsIn(fn *ssa.Function) map[string][]*ssa.BasicBlock {
	tests, known := p.tests[fn]
	if known {
		return tests
	}
	tests = map[string][]*ssa.BasicBlock{}
	for _, b := range fn.Blocks {
		if test, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If); ok {
			if name := testedName(test.Cond); name != "" {
				tests[name] = append(tests[name], b)
			}
		}
	}
	maps.DeleteFunc(tests, func(_ string, blocks []*ssa.BasicBlock) bool { return len(blocks) < 2 })
	p.tests[fn] = tests
	return tests
}

// testedName returns the field or global that a condition is, or compares with a constant, or "".
func testedName(cond ssa.Value) string {
	switch v := cond.(type) {
	case *ssa.BinOp:
		if ir.IsConstant(v.Y) {
			return testedName(v.X)
		}
	case *ssa.UnOp:
		if v.Op != token.MUL {
			return testedName(v.X)
		}
		name, _ := ir.LocationName(v.X)
		return name
	}
	return ""
}
