// Package lint is the part of a run on one package that all drivers share: it
// runs the analysis, then applies exclusions, disabled checks and ignore comments.
package lint

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"runtime/debug"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/check"
	"github.com/pairlint/pairlint/internal/code/ignore"
	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/rules"
)

// Doc is the help text of the analyzer.
const Doc = `report resources that are acquired and not released

pairlint follows each handle from its acquire along every path, through early
returns and panics, in Go and cgo, and reports the paths that lose it.`

// FactTypes returns the facts that an analyzer which calls [Linter.Run] must declare.
func FactTypes() []analysis.Fact { return append(slices.Clone(check.FactTypes()), new(faultsFact)) }

// A Linter checks packages. It is safe for concurrent use.
type Linter struct {
	settings.Settings
	// LeaveNolint is for a driver that applies //nolint itself, and would
	// call one unused if the finding never reached it.
	LeaveNolint bool
	// OwnsTypes is as in [check.Options].
	OwnsTypes bool
	// ReadFile, if not nil, gives the texts of the package's files in place of the disk.
	ReadFile func(name string) ([]byte, error)
}

// A Result is the outcome for one package.
type Result struct {
	Findings []Finding
	Stats    report.Stats
	// Faults say what could not be analysed, here or in any dependency.
	Faults []string

	src    *source.Package
	clause token.Pos // where to report what belongs to the whole package
}

// A Finding has its position in both forms.
type Finding struct {
	report.Finding
	raw       finding.Finding
	suggested []analysis.SuggestedFix
	// partlyAccepted says that the baseline or a comment accepts some of its exits.
	partlyAccepted bool
	// newExits indexes the exits that the baseline lacks, if it has the finding.
	newExits []int
}

// Run checks the package of pass and exports its facts. It has no error result
// because drivers drop a dependency's errors: a failure is in [Result.Faults],
// and travels to importers as a fact.
func (l *Linter) Run(pass *analysis.Pass) *Result { return l.run(pass, l.check) }

// Export is [Linter.Run] for a package whose findings nobody wants. It returns the faults.
func (l *Linter) Export(pass *analysis.Pass) []string { return l.run(pass, l.export).Faults }

// A stage is the work on a package whose source is loaded.
type stage func(*analysis.Pass, *Result) error

func (l *Linter) run(pass *analysis.Pass, work stage) *Result {
	r := new(Result)
	if len(pass.Files) > 0 {
		r.clause = pass.Files[0].Package
	}
	if err := l.analyse(pass, r, work); err != nil {
		r.Faults = append(r.Faults, err.Error())
	}
	r.Faults = shareFaults(pass, r.Faults)
	return r
}

func (l *Linter) analyse(pass *analysis.Pass, r *Result, work stage) (err error) {
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("internal error in package %s: %v\n%s", pass.Pkg.Path(), v, debug.Stack())
		}
	}()
	src, err := source.Read(pass.Fset, pass.Files, l.ReadFile)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w; run without -trimpath, which reuses cgo's output from other checkouts", err)
	}
	if err != nil {
		return fmt.Errorf("package %s: %w", pass.Pkg.Path(), err)
	}
	if len(src.Files) > 0 {
		r.clause = src.Files[0].Original.Package
	}
	r.src = src
	return work(pass, r)
}

func (l *Linter) check(pass *analysis.Pass, r *Result) error {
	raw, err := check.Run(pass, r.src, l.Rules, check.Options{OwnsTypes: l.OwnsTypes})
	if err != nil {
		return err
	}
	r.addFaults(raw)
	l.filter(raw, r)
	return nil
}

func (l *Linter) export(pass *analysis.Pass, r *Result) error {
	raw, err := check.Run(pass, r.src, l.Rules, check.Options{ExportOnly: true, OwnsTypes: l.OwnsTypes})
	if err != nil {
		return err
	}
	r.addFaults(raw)
	return nil
}

func (r *Result) addFaults(raw *finding.Result) {
	for _, f := range raw.Faults {
		r.Faults = append(r.Faults, fmt.Sprintf("%s: internal error in %s: %s", report.At(r.src.Fset, r.src.Pos(f.Pos)), f.Func, f.Message))
	}
}

// filter fills r with the part of raw that the user is to see.
func (l *Linter) filter(raw *finding.Result, r *Result) {
	src := r.src
	scope := newScope(src, l.Rules)
	r.Stats = scope.stats(raw)

	comments := ignore.Collect(src, !l.LeaveNolint)
	wanted := func(f *finding.Finding) bool { return !comments.Silences(f) && scope.reports(f.Pos, f.Check, f.Pair) }
	var kept []finding.Finding
	var whole []bool
	keep := func(findings []finding.Finding) {
		for _, f := range findings {
			if !wanted(&f) {
				continue
			}
			dropPanics(&f, wanted)
			switch isShown, isWhole := dropIgnored(&f, comments); {
			case !isShown:
			case f.Minor && !l.Rules.Minor:
				r.Stats.Minor++
			default:
				kept, whole = append(kept, f), append(whole, isWhole)
			}
		}
	}
	keep(raw.Findings)
	keep(comments.Problems(func(pos token.Pos, check string) bool {
		return len(raw.Faults) > 0 || !scope.reports(pos, check, "") ||
			check == finding.PanicLeak && l.Rules.LevelFor(src.File(pos).Name) == rules.None
	}))

	resolved := make([]report.Finding, len(kept))
	for i := range kept {
		resolved[i] = resolve(src.Fset, &kept[i])
	}
	for i, verdict := range l.Baseline.Judge(resolved) {
		if verdict.Accepted {
			continue
		}
		f := Finding{Finding: resolved[i], raw: kept[i], partlyAccepted: !whole[i] || verdict.AcceptsPartOf(&resolved[i])}
		if len(verdict.NewExits) > 0 {
			f.newExits = verdict.NewExits
			f.pointAt(verdict.NewExits[0])
		}
		r.Findings = append(r.Findings, f)
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return a.Start.Compare(b.Start) })
}

func resolve(fset *token.FileSet, f *finding.Finding) report.Finding {
	resolveStep := func(step finding.Step) report.Step {
		return report.Step{Position: report.At(fset, cmp.Or(step.Pos, f.Pos)), Text: step.Text}
	}
	path := make([]report.Step, len(f.Path))
	for i, step := range f.Path {
		path[i] = resolveStep(step)
	}
	var exits []report.Exit
	for _, e := range f.Exits {
		exits = append(exits, report.Exit{
			Name: e.Name, Key: e.Key, Check: e.Check, Message: e.Message, Step: resolveStep(e.Step),
		})
	}
	return report.Finding{
		Check: f.Check, Pair: f.Pair, Func: f.Func, Subject: f.Subject, Message: f.Message,
		Start: report.At(fset, f.Pos), End: report.At(fset, cmp.Or(f.End, f.Pos)), Path: path, Exits: exits,
	}
}
