// Pairlint-dump prints all that the analysis makes of some packages and of their dependencies:
// the findings, the fixes, the answer for each obligation, the exported summaries, and the
// number of steps. Two builds that print the same have run the same paths.
//
// Usage:
//
//	pairlint-dump [-tags list] [-panics level] [-quick] [-trace name] [packages]
//
// It analyses everything in one process, and caches nothing. See pairlint-diff -exact.
//
// With -trace it also prints to standard error each run on the functions of that name and on their literals: the states that
// are admitted or merged away, and the outcomes. The name is short, as Close, or full, as (*example.com/db.Conn).Close.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/check"
	"github.com/pairlint/pairlint/internal/code/directive"
	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/fix"
	"github.com/pairlint/pairlint/internal/flow"
	"github.com/pairlint/pairlint/internal/lint"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/rules"
)

// quick is the flag of that name.
var quick bool

func main() {
	var options settings.Options
	tags := flag.String("tags", "", "build tags")
	flag.StringVar(&options.Panics, "panics", "", "the panic level")
	traced := flag.String("trace", "", "print the runs on the functions of this `name` to standard error")
	flag.BoolVar(&quick, "quick", false, "leave out tests and fixes")
	flag.Parse()
	patterns := flag.Args()
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	lines, err := dump(options, *tags, *traced, patterns)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Join(lines, "\n"))
}

func dump(options settings.Options, tags, traced string, patterns []string) ([]string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	config, err := options.LoadRules(dir)
	if err != nil {
		return nil, err
	}
	load := &packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Tests: !quick, BuildFlags: []string{"-tags=" + tags}}
	pkgs, err := packages.Load(load, patterns...)
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(pkgs) > 0 {
		return nil, errors.New("the packages do not compile")
	}
	// The checker keeps only the results of the packages that were asked for.
	var mu sync.Mutex
	var lines []string
	collect := func(pass *analysis.Pass) (any, error) {
		var trace strings.Builder // packages are analysed at the same time, and their traces must not mix
		described, err := describe(pass, config, tracer(traced, &trace))
		mu.Lock()
		defer mu.Unlock()
		fmt.Fprint(os.Stderr, trace.String())
		for _, line := range described {
			// A package and its test variant have one path.
			lines = append(lines, fmt.Sprintf("%s (%d files): %s", pass.Pkg.Path(), len(pass.Files), line))
		}
		return nil, err
	}
	analyzer := &analysis.Analyzer{Name: "dump", Doc: "describe a package", FactTypes: check.FactTypes(), Run: collect}
	graph, err := checker.Analyze([]*analysis.Analyzer{analyzer}, pkgs, nil)
	if err != nil {
		return nil, err
	}
	for action := range graph.All() {
		if action.Err != nil {
			return nil, action.Err
		}
	}
	slices.Sort(lines)
	return lines, nil
}

// tracer returns one that writes to w the runs on the functions of a name and on their literals, or nil for no name.
func tracer(name string, w io.Writer) flow.Tracer {
	if name == "" {
		return nil
	}
	return func(fn *ssa.Function) func(string) {
		for ; fn != nil; fn = fn.Parent() {
			if fn.Name() == name || fn.String() == name {
				return func(line string) { fmt.Fprintln(w, line) }
			}
		}
		return nil
	}
}

// describe returns one line for each thing that the analysis says of a package.
func describe(pass *analysis.Pass, config *rules.Config, tracer flow.Tracer) ([]string, error) {
	src, err := source.Load(pass.Fset, pass.Files)
	if err != nil {
		return nil, err
	}
	result, err := check.Run(pass, src, config, check.Options{Tracer: tracer})
	if err != nil {
		return nil, err
	}
	lines := []string{fmt.Sprint("steps ", result.Steps)}
	add := func(kind string, pos token.Pos, details ...string) {
		lines = append(lines, fmt.Sprintf("%s %s %q", kind, pass.Fset.Position(src.Pos(pos)), details))
	}
	var leaks []token.Pos
	for _, f := range result.Findings {
		details := []string{f.Check, f.Message}
		for _, step := range f.Path {
			details = append(details, fmt.Sprint(pass.Fset.Position(step.Pos).Line, " ", step.Text))
		}
		if add("finding", f.Pos, append(details, fmt.Sprint(len(f.Exits), " exits"))...); f.Check == finding.Leak || f.Check == finding.PanicLeak {
			leaks = append(leaks, f.Pos)
		}
	}
	for _, o := range result.Obligations {
		add(string(o.Answer), o.Pos, append(o.Assumptions, o.Reason, o.Pair)...)
	}
	for _, fact := range pass.AllPackageFacts() {
		if fact.Package == pass.Pkg {
			for _, d := range directive.Declarations(fact.Fact) {
				if d.Inferred && (strings.HasPrefix(d.Pair, pass.Pkg.Path()+".") || d.Within == pass.Pkg.Path()) {
					details := []string{d.Value, d.OK, d.MayTake, d.Kind, d.Owed, d.Evidence}
					lines = append(lines, fmt.Sprintf("inferred %s %s %s %q", d.Pair, d.Verb, d.Func, details))
				}
			}
		}
	}
	for _, u := range result.Untracked {
		add("untracked", u.Pos, u.Type)
	}
	for _, f := range result.Faults {
		add("fault", f.Pos, f.Message)
	}
	for _, fact := range pass.AllObjectFacts() {
		if fact.Object.Pkg() == pass.Pkg {
			text, err := json.Marshal(fact.Fact)
			if err != nil {
				return nil, err
			}
			lines = append(lines, fmt.Sprintf("summary %s %s", fact.Object, text))
		}
	}
	if quick || lint.IsForeign(pass) {
		return lines, nil
	}
	fixes, err := fix.Find(pass, src, config, leaks, fix.Options{Unsafe: true})
	for i, found := range fixes {
		if found.Any != nil {
			add("fix", leaks[i], fmt.Sprint(found.Any.Edits), found.Any.Doubt)
		}
	}
	return lines, err
}
