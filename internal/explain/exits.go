package explain

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/exitname"
	"github.com/pairlint/pairlint/internal/finding"
	"github.com/pairlint/pairlint/internal/flow"
)

// exits words the exits of leaks. The leaks of a function share most of theirs,
// so it works out each place once.
type exits struct {
	*syntax
	indexes map[*ssa.Function]*exitname.Index
	places  map[placeKey]*place
}

// A placeKey has one of its fields set, or none for an iteration that ends out of sight.
type placeKey struct {
	unwinds, returns ssa.Instruction
	lap              *ssa.BasicBlock
}

// A place is an exit, whichever handle it loses.
type place struct {
	name exitname.Name
	step finding.Step
	// continues says that it is a continue statement.
	continues bool
}

func newExits(x *syntax) *exits {
	return &exits{x, map[*ssa.Function]*exitname.Index{}, map[placeKey]*place{}}
}

// of returns the exits of the reports that make one finding, ordinary ones before panics.
func (x *exits) of(group []flow.Report) []finding.Exit {
	var list []finding.Exit
	seen := map[finding.Step]bool{}
	for _, r := range group {
		if len(r.Exits) == 0 {
			continue
		}
		h := x.handleOf(r.Obligation)
		if r.Reason == flow.Stranded || h.discarded && !h.keyed {
			continue // no exit could release it
		}
		for _, exit := range r.Exits {
			if p := x.placeOf(exit); !seen[p.step] {
				seen[p.step] = true
				list = append(list, x.word(exit, h, p))
			}
		}
	}
	slices.SortStableFunc(list, func(a, b finding.Exit) int { return cmp.Compare(a.Check, b.Check) })
	return list
}

func (x *exits) word(r flow.Report, h handle, p *place) finding.Exit {
	exit := finding.Exit{Name: p.name.Full, Key: p.name.Key, Check: r.Check, Step: p.step}
	if r.Left != nil {
		r.End, r.Reason, r.NextCall = r.Left, flow.Exit, false
	}
	if p.continues {
		const format = "%s is not released before the continue at line %d; call %s"
		exit.Message = fmt.Sprintf(format, h, x.line(p.step.Pos), h.release(r.Obligation))
	} else {
		exit.Message = x.leak(r, h)
	}
	return exit
}

func (x *exits) placeOf(r flow.Report) *place {
	var key placeKey
	switch {
	case r.Panic != nil:
		key.unwinds = r.Panic.Instr
	case r.Left != nil:
		key.returns = r.Left
	case r.Reason == flow.NextIteration || r.Reason == flow.AcquiredAgain:
		key.lap = r.Lap
	default:
		key.returns = r.End
	}
	if p := x.places[key]; p != nil {
		return p
	}
	p := new(place)
	switch {
	case key.unwinds != nil:
		p.step = finding.Step{Pos: x.start(key.unwinds), Text: x.chain(*r.Panic)}
		p.name = x.index(key.unwinds.Parent(), p.step.Pos).Panic(x.call(key.unwinds), x.src.Pos(key.unwinds.Pos()))
	case key.returns != nil:
		p.step = finding.Step{Pos: x.start(key.returns), Text: "the function returns"}
		p.name = x.index(key.returns.Parent(), p.step.Pos).Statement(p.step.Pos)
	default:
		stmt := x.continueOf(key.lap)
		if stmt == nil {
			// This place is the acquire's own, so it is not kept.
			again := finding.Step{Pos: x.start(r.End), Text: x.calleeText(r.End, r.Callee) + " runs again"}
			return &place{name: exitname.NextIteration, step: again}
		}
		p.step, p.continues = finding.Step{Pos: stmt.Pos(), Text: "the loop continues"}, true
		p.name = x.index(key.lap.Parent(), stmt.Pos()).Statement(stmt.Pos())
	}
	x.places[key] = p
	return p
}

// index returns the names of the exits of fn, which holds pos.
func (x *exits) index(fn *ssa.Function, pos token.Pos) *exitname.Index {
	if x.indexes[fn] == nil {
		x.indexes[fn] = exitname.NewIndex(x.bodyAround(pos))
	}
	return x.indexes[fn]
}

// bodyAround returns the body of the innermost function around pos. For the
// initializer of a variable it is empty.
func (x *syntax) bodyAround(pos token.Pos) *ast.BlockStmt {
	for _, n := range x.enclosing(pos) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			return cmp.Or(n.Body, new(ast.BlockStmt))
		case *ast.FuncLit:
			if pos > n.Body.Pos() { // else it is a call of the literal
				return n.Body
			}
		}
	}
	return new(ast.BlockStmt)
}
