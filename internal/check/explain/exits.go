package explain

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/internal/report/exitname"
	"github.com/pairlint/pairlint/internal/report/finding"
)

// exits words the exits of leaks. The leaks of a function share most of theirs,
// so it works out each place once.
type exits struct {
	*syntax
	indexes map[*ssa.Function]*exitname.Index
	places  map[placeKey]*place
	laps    map[*ssa.BasicBlock]*ast.BranchStmt
}

// A placeKey has one of its fields set.
type placeKey struct {
	unwinds, returns ssa.Instruction
	continues        *ast.BranchStmt
	// These are acquires, whose handle is lost at the end of a loop's body, or in a holder that cannot release it.
	repeats, strands ssa.Instruction
}

// A place is an exit, whichever handle it loses.
type place struct {
	name exitname.Name
	step finding.Step
	jump token.Token // if it is a continue or a goto
}

func newExits(x *syntax) *exits {
	return &exits{x, map[*ssa.Function]*exitname.Index{}, map[placeKey]*place{}, map[*ssa.BasicBlock]*ast.BranchStmt{}}
}

// of returns the exits of the reports that make one finding, ordinary ones before panics.
func (x *exits) of(group []verdict.Report) []finding.Exit {
	var list []finding.Exit
	seen := map[*place]bool{}
	for _, r := range group {
		if len(r.Exits) == 0 || r.Reason == verdict.ReadEarly {
			continue
		}
		h := x.handleOf(r.Obligation)
		if h.discarded && !h.keyed {
			continue // no exit could release it
		}
		for _, exit := range r.Exits {
			if p := x.placeOf(exit); !seen[p] {
				seen[p] = true
				list = append(list, finding.Exit{
					Name: p.name.Full, Key: p.name.Key,
					Check: exit.Check, Message: x.message(exit, h, p, len(list) < mostAdvised), Step: p.step,
				})
			}
		}
	}
	slices.SortStableFunc(list, func(a, b finding.Exit) int { return cmp.Compare(a.Check, b.Check) })
	return list
}

// mostAdvised is how many exits of a finding get advice. Advice looks at the whole
// function, and one with n handles can have n² exits, of which few are ever shown.
const mostAdvised = 8

func (x *exits) message(r verdict.Report, h handle, p *place, advised bool) string {
	if r.Left != nil {
		r.End, r.Reason, r.NextCall = r.Left, verdict.Exit, false
	}
	line := x.line(p.step.Pos)
	switch {
	case p.jump != token.ILLEGAL && r.Reason != verdict.PilesUp:
		advice := advisor{x.syntax, r, h, false}.advise(call)
		return fmt.Sprintf("%s is not released before the %s at line %d; %s", h, p.jump, line, advice)
	case advised, r.Panic == nil && r.Reason != verdict.Exit:
		return x.leak(r, h)
	case r.Panic != nil:
		return fmt.Sprintf("%s is not released if %s (line %d)", h, x.unwinding(*r.Panic), line)
	}
	return fmt.Sprintf("%s is not released before %s", h, x.exit(r))
}

func (x *exits) keyOf(r verdict.Report) placeKey {
	switch {
	case r.Panic != nil:
		return placeKey{unwinds: r.Panic.Instr}
	case r.Reason == verdict.Stranded:
		return placeKey{strands: r.At} // whichever return follows, the fault is the store
	case r.Left != nil:
		return placeKey{returns: r.Left}
	case r.Reason != verdict.NextIteration && r.Reason != verdict.AcquiredAgain && r.Reason != verdict.PilesUp:
		return placeKey{returns: r.End}
	}
	stmt, known := x.laps[r.Lap]
	if !known {
		stmt = x.continueOf(r.Lap)
		x.laps[r.Lap] = stmt
	}
	if stmt == nil {
		return placeKey{repeats: r.End}
	}
	return placeKey{continues: stmt}
}

func (x *exits) placeOf(r verdict.Report) *place {
	key := x.keyOf(r)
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
	case key.continues != nil:
		p.step, p.jump = finding.Step{Pos: key.continues.Pos(), Text: "the loop continues"}, key.continues.Tok
		p.name = x.index(r.Lap.Parent(), p.step.Pos).Statement(p.step.Pos)
	case key.repeats != nil:
		p.step = finding.Step{Pos: x.start(r.End), Text: x.calleeText(r.End, r.Callee) + " runs again"}
		p.name = exitname.NextIteration
	default:
		p.step, p.name = finding.Step{Pos: x.start(r.End), Text: "the function returns"}, exitname.Stranded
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
