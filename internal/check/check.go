// Package check runs the analysis on one package: it builds SSA, exchanges
// facts with the driver, and words the findings.
package check

import (
	"go/token"
	"go/types"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/check/explain"
	"github.com/pairlint/pairlint/internal/code/directive"
	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/flow"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/infer/gocode"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// FactTypes returns the facts that an analyzer which calls [Run] must declare.
func FactTypes() []analysis.Fact {
	return []analysis.Fact{new(summary.Function), new(summary.Package), directive.Fact()}
}

// Options say how a package is analysed. The zero value suits any driver.
type Options struct {
	// ExportOnly asks only for the work that the facts need, which stay the same. Of the result only the faults and the steps are complete.
	ExportOnly bool
	// OwnsTypes says that nobody will ask the pass for the types of expressions again. They are dropped once SSA is built, being a fifth of its memory.
	OwnsTypes bool
	// Tracer, if not nil, picks functions to trace.
	Tracer flow.Tracer
}

// Run analyses the package of pass and exports its facts. It reports nothing
// to the driver and filters nothing: the caller applies exclusions, disabled
// checks and ignore comments.
func Run(pass *analysis.Pass, src *source.Package, config *rules.Config, o Options) (*finding.Result, error) {
	judge := !o.ExportOnly
	api := callable(pass.Fset, pass.Pkg)
	summarized := pass
	if isShallow(pass.Pkg.Path()) && isStandard(pass, pass.Pkg) {
		summarized = withBodiesOf(pass, api)
	}
	in, known, err := Input(summarized, src, config)
	if err != nil {
		return nil, err
	}
	in.Callable = func(fn *types.Func) bool { return api[fn] }
	in.SummariesOnly = !judge || summarized != pass
	in.Trace = o.Tracer
	if info := pass.TypesInfo; o.OwnsTypes && summarized == pass {
		*info = types.Info{Defs: info.Defs, Implicits: info.Implicits} // a fix looks up the imports
	}
	out := flow.Analyze(in)
	for fn, sum := range out.Summaries {
		pass.ExportObjectFact(fn, sum)
	}
	pass.ExportPackageFact(&summary.Package{Rules: config.Hash(), Standard: isStandard(pass, pass.Pkg), ErrorVariables: out.ErrorVariables})

	switch {
	case !judge:
		out.Verdicts = nil
	case summarized != pass:
		if in, _, err = Input(pass, src, config); err != nil {
			return nil, err
		}
		in.Trace = o.Tracer
		faults := out.Faults
		out = flow.Analyze(in)
		out.Faults = append(out.Faults, faults...)
	}
	result := explain.Result(src, out)
	result.Findings = append(result.Findings, known.malformed...)
	if judge {
		result.Untracked, result.Unread = untracked(src, in, out), known.unread
	}
	return result, nil
}

// Input prepares the analysis of the package of pass, and returns with it what
// has been learnt of the rules. It exports the fact of the declarations.
func Input(pass *analysis.Pass, src *source.Package, config *rules.Config) (flow.Input, *Known, error) {
	known, err := Learn(pass, src, config)
	if err != nil {
		return flow.Input{}, nil, err
	}
	return known.input(pass, config), known, nil
}

// InputOfVersion is [Input] for an edited version of a package that [Run] has analysed. It is judged by the pairs of the original,
// so nothing is inferred again. It exports nothing.
func InputOfVersion(original, version *analysis.Pass, config *rules.Config) (flow.Input, error) {
	set, err := config.For(version.Pkg, directive.Exported(original))
	if err != nil {
		return flow.Input{}, err
	}
	known := &Known{Rules: set}
	known.SSA, known.Funcs = build(version)
	return known.input(version, config), nil
}

func (k *Known) input(pass *analysis.Pass, config *rules.Config) flow.Input {
	hash := sync.OnceValue(config.Hash)
	return flow.Input{
		SSA: k.SSA, Funcs: k.Funcs, Rules: k.Rules, MaxLevel: config.MaxLevel(),
		Level: func(pos token.Pos) rules.Level { return config.LevelFor(pass.Fset.Position(pos).Filename) },
		Imported: func(fn types.Object) *summary.Function {
			if sum := new(summary.Function); fn.Pkg() != nil && pass.ImportObjectFact(fn, sum) {
				return sum
			}
			return nil
		},
		ImportedPackage: func(other *types.Package) *summary.Package {
			fact := new(summary.Package)
			pass.ImportPackageFact(other, fact)
			return fact
		},
		Standard: func(other *types.Package) bool { return isStandard(pass, other) },
		OtherRules: func(other *types.Package) bool {
			var fact summary.Package
			return pass.ImportPackageFact(other, &fact) && fact.Rules != hash()
		},
	}
}

// isStandard reports whether pkg belongs to the Go distribution. A module's
// path needs no dot, so the path alone cannot tell.
func isStandard(pass *analysis.Pass, pkg *types.Package) bool {
	first, _, _ := strings.Cut(pkg.Path(), "/")
	if strings.Contains(first, ".") || first == "command-line-arguments" {
		return false
	}
	if fact := new(summary.Package); pkg != pass.Pkg && pass.ImportPackageFact(pkg, fact) {
		return fact.Standard
	}
	if pass.Module == nil || pass.Module.Path == "" || pass.Module.Path == "std" || pass.Module.Path == "cmd" {
		return true
	}
	own, _, _ := strings.Cut(pass.Module.Path, "/")
	return pkg != pass.Pkg && first != own
}

// untracked returns the calls that may yield a handle, and have no obligation.
func untracked(src *source.Package, in flow.Input, out flow.Output) []finding.Untracked {
	tracked := map[ssa.Instruction]bool{}
	for _, v := range out.Verdicts {
		tracked[v.At] = true
	}
	var calls []finding.Untracked
	for _, u := range gocode.Blind(in.Funcs, tracked) {
		if pos := src.Pos(u.Call.Pos()); src.File(pos) != nil {
			calls = append(calls, finding.Untracked{Pos: pos, Type: u.Type})
		}
	}
	return calls
}
