package flow

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

const (
	maxReads   = 4
	maxAnswers = 6
	// foreignRead stands for what a function of another package reads. No writeSet lists it.
	foreignRead = "*"
)

// An answer is the result of a call of a pure function, which gives it again
// while nothing changes what it reads:
//
//	if c.pinned() { p = allocHost() }
//	...
//	if c.pinned() { freeHost(p) }
type answer struct {
	callee *callee
	args   []*term
	reads  []string
	result *term
}

// purityOf reports whether fn only computes a flag, number or string, and names what it reads.
func (p *Package) purityOf(fn *ssa.Function) (pure bool, reads []string) {
	if results := fn.Signature.Results(); results.Len() != 1 || basicInfo(results.At(0).Type())&types.IsConstType == 0 || len(fn.FreeVars) > 0 {
		return false, nil
	}
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			names, ok := p.readBy(instr)
			for _, name := range names {
				reads = with(reads, name)
			}
			if !ok || len(reads) > maxReads {
				return false, nil
			}
		}
	}
	return true, reads
}

// readBy names the memory that an instruction reads, and reports whether it does nothing else.
func (p *Package) readBy(instr ssa.Instruction) ([]string, bool) {
	switch instr := instr.(type) {
	case *ssa.BinOp, *ssa.Convert, *ssa.ChangeType, *ssa.Field, *ssa.FieldAddr, *ssa.Index, *ssa.IndexAddr, *ssa.Slice,
		*ssa.Phi, *ssa.If, *ssa.Jump, *ssa.Return, *ssa.Extract, *ssa.TypeAssert, *ssa.Alloc:
		return nil, true
	case *ssa.Store:
		return nil, isAlloc(instr.Addr)
	case *ssa.UnOp:
		if instr.Op != token.MUL || isAlloc(instr.X) {
			return nil, instr.Op != token.ARROW
		}
		name, _ := locationName(instr.X)
		return []string{name}, true
	case *ssa.Call:
		if isBuiltin(&instr.Call, "len") {
			t := instr.Call.Args[0].Type()
			return nil, basicInfo(t) != 0 || isSlice(t)
		}
		c := p.staticCallee(&instr.Call)
		sum := p.summaryOf(c)
		if sum.Pure && c.fn == nil && len(sum.Reads) > 0 {
			return []string{foreignRead}, true
		}
		return sum.Reads, sum.Pure
	}
	return nil, false
}

func isSlice(t types.Type) bool {
	_, ok := t.Underlying().(*types.Slice)
	return ok
}

// answerTo returns the result of the last such call of a pure function, or else remembers fresh as that.
func (s *state) answerTo(c *call, sum *summary.Function, fresh *term) *term {
	for _, a := range s.answers {
		if a.callee == c.callee && slices.Equal(a.args, c.args) {
			return a.result
		}
	}
	s.answers = append(slices.Clip(s.answers[max(0, len(s.answers)-maxAnswers):]), answer{c.callee, c.args, sum.Reads, fresh})
	return fresh
}

func (s *state) dropAnswers(stale func(answer) bool) {
	if slices.ContainsFunc(s.answers, stale) {
		s.answers = slices.DeleteFunc(slices.Clone(s.answers), stale)
	}
}

// dropAnswersAfterCall forgets the answers that a call can change. See [run.forget] for writes.
func (s *state) dropAnswersAfterCall(args []*term, writes *writeSet) {
	s.dropAnswers(func(a answer) bool {
		if writes != nil && slices.ContainsFunc(a.reads, writes.has) {
			return true
		}
		unseen := len(a.reads) > 0 && (writes == nil || a.callee.fn == nil || slices.Contains(a.reads, foreignRead))
		return unseen && slices.ContainsFunc(a.args, func(own *term) bool {
			return slices.ContainsFunc(args, func(t *term) bool {
				inside := t.unbox().derivesFrom(own.unbox()) && (slices.Contains(a.reads, t.lastField()) || slices.Contains(a.reads, foreignRead))
				return inside || own.unbox().derivesFrom(t.unbox())
			})
		})
	})
}

// dropAnswersAfterStore forgets the answers that a store can change.
func (s *state) dropAnswersAfterStore(address *term) {
	address = address.unbox()
	s.dropAnswers(func(a answer) bool {
		return slices.Contains(a.reads, address.name()+address.lastGlobal()) ||
			len(a.reads) > 0 && slices.ContainsFunc(a.args, func(t *term) bool { return t.unbox().derivesFrom(address) })
	})
}
