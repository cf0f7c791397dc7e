package flow

import (
	"fmt"
	"go/token"
	"go/types"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/follow"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/judge"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/owner"
	"github.com/pairlint/pairlint/internal/flow/review"
	"github.com/pairlint/pairlint/internal/flow/summarize"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/rules"
)

// An Input is what the analysis of one package needs.
type Input struct {
	SSA   *ssa.Package
	Funcs []*ssa.Function // the declared functions and the initializer, without their literals
	Rules *rules.Set

	// Level returns the panic level for findings at pos. MaxLevel is the highest anywhere.
	Level    func(pos token.Pos) rules.Level
	MaxLevel rules.Level

	// Imported returns the summary of another package's function, or nil.
	Imported func(types.Object) *summary.Function
	// ImportedPackage returns the fact of another package, or an empty one.
	ImportedPackage func(*types.Package) *summary.Package
	// Standard reports whether a package is part of the standard library.
	Standard func(*types.Package) bool
	// OtherRules reports whether a package was analysed under another rule file.
	OtherRules func(*types.Package) bool
	// Callable, if not nil, reports whether an importer can call a function, and so needs its summary.
	Callable func(*types.Func) bool
	// SummariesOnly says that only the obligations which a summary needs are judged.
	SummariesOnly bool
	// Examine, if not nil, picks the only functions to judge. Their verdicts have a [verdict.Usage].
	Examine func(*ssa.Function) bool
	// Trace, if not nil, picks the functions to trace. It changes no result.
	Trace Tracer
}

// A Tracer is asked before each run on a function, and returns nil unless that is to be traced. What it returns is given a line
// as the run starts, one for each state that is admitted or merged away where paths meet, and one for each outcome.
// A literal that runs in place is part of its caller's run. The lines are for people, and have no fixed form.
type Tracer func(*ssa.Function) func(line string)

// An Output is the result for one package.
type Output struct {
	Verdicts  []verdict.Verdict                  // of the functions that were judged
	Summaries map[types.Object]*summary.Function // as importers need them
	// SummaryOf, which is set only with [Input.Examine], returns that of any function of the package, less its acquires.
	// It is nil if it says nothing. It can run the function, and so keeps the whole analysis in memory.
	SummaryOf      func(*types.Func) *summary.Function
	ErrorVariables []string // for the package's fact
	Faults         []Fault
	Steps          int // that all runs took together; the same for the same input
}

// A Fault is a panic of the analysis itself. The function's obligations are not judged.
type Fault struct {
	Func    *ssa.Function
	Message string // the value of the panic, and the innermost frames
}

// Parts are the layers of the engine for one package, each built on those before it.
type Parts struct {
	IR         *ir.Program
	Model      *model.Model
	Owners     *owner.Owners
	Engine     *interp.Engine
	Summarizer summarize.Summarizer
	Explorer   *follow.Explorer
	Judge      *judge.Judge
	Reviewer   *review.Reviewer
}

// NewParts returns the parts with which [Analyze] would start, so that a test can drive one layer by itself.
func NewParts(in Input) Parts { return newAnalysis(in).Parts }

// An analysis is that of one package. It has each function summarized and judged when that is first asked for.
type analysis struct {
	Parts
	in  Input
	out Output

	functions map[*ssa.Function]*function
	reader    *function   // the one whose summary is being computed
	unsettled []*function // in the order in which they were first asked for
	rulings   map[*ssa.Function]*ruling
	judging   []*ruling // those that are not final, in the order in which they were first asked for
	asker     *ruling   // the one that is being made
}

func newAnalysis(in Input) *analysis {
	a := &analysis{
		in: in, out: Output{Summaries: map[types.Object]*summary.Function{}},
		functions: map[*ssa.Function]*function{}, rulings: map[*ssa.Function]*ruling{},
	}
	a.IR = ir.New(in.SSA, in.Funcs, in.Standard)
	imports := model.Imports{Summary: in.Imported, Package: in.ImportedPackage, OtherRules: in.OtherRules}
	a.Model = model.New(a.IR, in.Rules, a, imports)
	a.Owners = owner.New(a.Model)
	a.Engine = interp.NewEngine(a.Owners, in.MaxLevel)
	a.Engine.Tracer = in.Trace
	a.Summarizer = summarize.Summarizer{Engine: a.Engine}
	a.Explorer = follow.NewExplorer(a.Engine, in.Level, in.Examine != nil)
	a.Judge = judge.New(a.Explorer, in.judgesAll())
	a.Reviewer = review.New(a.Explorer, a.Judge)
	return a
}

func (in *Input) judgesAll() bool { return in.Examine == nil && !in.SummariesOnly }

// Analyze judges the obligations of a package, and summarizes the functions that
// importers can call. It summarizes another function only if one of those needs it.
func Analyze(in Input) Output {
	a := newAnalysis(in)

	// The summaries come first, so that they do not depend on what else is judged.
	if in.Callable != nil {
		a.export()
	}
	for _, fn := range a.IR.Units {
		if in.judgesAll() || in.Examine != nil && in.Examine(fn) {
			a.Acquires(fn)
		}
	}
	for _, fn := range a.IR.Units {
		if r := a.rulings[fn]; r != nil {
			if in.judgesAll() {
				a.contain(fn, func() { a.Judge.Reconsider(fn, r.verdicts) })
			}
			a.out.Verdicts = append(a.out.Verdicts, r.verdicts...)
		}
	}
	if in.judgesAll() {
		a.contain(in.SSA.Func("init"), a.judgeOwners)
	}
	for i := range a.out.Verdicts {
		a.Reviewer.MarkMinor(&a.out.Verdicts[i])
	}
	if in.judgesAll() {
		a.contain(in.SSA.Func("init"), func() {
			blamed := a.Reviewer.BlameWrappers(a.out.Verdicts)
			a.out.Verdicts = append(a.out.Verdicts, blamed...)
		})
	}
	if in.Examine != nil {
		a.out.SummaryOf = a.summaryOf
	}
	a.out.ErrorVariables, a.out.Steps = a.Model.ErrorVariables(), a.Engine.Steps
	return a.out
}

func (a *analysis) summaryOf(obj *types.Func) *summary.Function {
	if fn := a.IR.SSA.Prog.FuncValue(obj.Origin()); fn != nil {
		if sum := a.Model.SummaryOf(a.Model.CalleeOf(fn)); !sum.IsZero() {
			return sum
		}
	}
	return nil
}

// judgeOwners adds the verdicts on the methods of owners. What is left in a field whose ending is among those goes on to be
// checked there, as it would in a caller, and so rests on no guess.
func (a *analysis) judgeOwners() {
	verdicts, checked := a.Reviewer.Owners(a.out.Verdicts)
	for i := range a.out.Verdicts {
		v := &a.out.Verdicts[i]
		if len(v.LeftIn) > 0 && !slices.ContainsFunc(v.LeftIn, func(field *types.Var) bool { return !checked[field] }) {
			v.Assumed &^= assumption.FieldReleased
		}
	}
	a.out.Verdicts = slices.Concat(a.out.Verdicts, verdicts, a.Reviewer.Finalizers())
}

// contain runs work, and turns a panic in it into a fault of fn.
func (a *analysis) contain(fn *ssa.Function, work func()) {
	defer func() {
		if v := recover(); v != nil && !slices.ContainsFunc(a.out.Faults, func(f Fault) bool { return f.Func == fn }) {
			a.out.Faults = append(a.out.Faults, Fault{fn, fmt.Sprintf("%v\n%s", v, innermostFrames(debug.Stack()))})
		}
	}()
	work()
}

// maxFaultFrames bounds the stack in a fault's message. It is enough to find the bug, and the rest is the engine's own recursion.
const maxFaultFrames = 7

// innermostFrames cuts a stack trace down to the first frames below the panic, without their addresses.
func innermostFrames(stack []byte) string {
	_, below, _ := strings.Cut(string(stack), "\npanic(")
	var frames []string
	for line := range strings.Lines(below) {
		if place, ok := strings.CutPrefix(line, "\t"); ok && len(frames) < maxFaultFrames {
			place, _, _ = strings.Cut(strings.TrimSpace(place), " ")
			frames = append(frames, "\t"+place[strings.LastIndexByte(place, '/')+1:])
		}
	}
	return strings.Join(frames, "\n")
}
