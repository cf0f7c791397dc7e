package fix

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/check"
	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/verdict"
)

// An examination is what the analysis says of one version of a function.
type examination struct {
	site.Function
	decl     ast.Decl
	verdicts []verdict.Verdict
}

// examine analyses the package with the given versions in place of their
// functions. Those that do not compile have no examination; err says why.
func (p *program) examine(versions map[*function]*version) (exams map[*function]*examination, err error) {
	versions = maps.Clone(versions)
	for len(versions) > 0 {
		var broken []*function
		if exams, broken, err = p.try(versions); err == nil {
			return exams, nil
		}
		if len(broken) == 0 {
			return p.examineApart(versions, err)
		}
		for _, fn := range broken {
			delete(versions, fn)
		}
	}
	return nil, err
}

// examineApart finds by halves the versions that are to blame for an error outside their function.
func (p *program) examineApart(versions map[*function]*version, err error) (map[*function]*examination, error) {
	if len(versions) == 1 {
		return nil, err
	}
	exams := map[*function]*examination{}
	for half := range slices.Chunk(sorted(versions), (len(versions)+1)/2) {
		some := map[*function]*version{}
		for _, fn := range half {
			some[fn] = versions[fn]
		}
		more, _ := p.examine(some)
		maps.Copy(exams, more)
	}
	if len(exams) == 0 {
		return nil, err
	}
	return exams, nil
}

func sorted(versions map[*function]*version) []*function {
	return slices.SortedFunc(maps.Keys(versions), func(a, b *function) int { return int(a.pos - b.pos) })
}

func (p *program) try(versions map[*function]*version) (exams map[*function]*examination, broken []*function, err error) {
	files, exams, err := p.assemble(versions)
	if err != nil {
		return nil, nil, err
	}
	pass, errs := p.typeCheck(files)
	for _, e := range errs {
		for fn, exam := range exams {
			if contains(exam.decl, e.Pos) {
				broken = append(broken, fn)
			}
		}
	}
	if len(errs) > 0 {
		return nil, broken, errs[0]
	}
	in, err := check.InputOfVersion(p.pass, pass, p.config)
	if err != nil {
		return nil, nil, err
	}
	examOf := func(fn *ssa.Function) *examination {
		for _, exam := range exams {
			if contains(exam.decl, fn.Pos()) {
				return exam
			}
		}
		return nil
	}
	in.Examine = func(fn *ssa.Function) bool { return examOf(fn) != nil }
	out := flow.Analyze(in)
	pkg := &syntax.Package{Types: pass.Pkg, Info: pass.TypesInfo, Files: files, Rules: in.Rules, Standard: in.Standard}
	pkg.Summary = func(fn *types.Func) *summary.Function {
		if fn.Pkg() == pass.Pkg {
			return out.SummaryOf(fn)
		}
		return in.Imported(fn)
	}
	for fn, exam := range exams {
		exam.Tree, exam.Builds = syntax.NewTree(pkg, exam.decl), builds{p.directories, pass.Fset, in.Standard, fn.file.Name}
	}
	for _, v := range out.Verdicts {
		exam := examOf(v.Func)
		if exam == nil {
			continue
		}
		if exam.verdicts = append(exam.verdicts, v); slices.ContainsFunc(v.Reports, isLeak) {
			exam.Leaking = append(exam.Leaking, v.At.Pos())
		}
	}
	// A function on which the analysis fails has no verdicts, which is not the same as no leaks.
	for _, fault := range out.Faults {
		maps.DeleteFunc(exams, func(_ *function, exam *examination) bool { return contains(exam.decl, fault.Func.Pos()) })
	}
	return exams, nil, nil
}

// assemble parses the files of the package with the versions in place.
func (p *program) assemble(versions map[*function]*version) ([]*ast.File, map[*function]*examination, error) {
	files := slices.Clone(p.glue)
	exams := map[*function]*examination{}
	var stubs []string
	all := sorted(versions)
	for _, f := range p.files {
		own := slices.DeleteFunc(slices.Clone(all), func(fn *function) bool { return fn.file != f })
		var edits []syntax.Edit
		var needs site.Needs
		for _, fn := range own {
			edits = append(edits, syntax.Edit{Start: fn.start, End: fn.end, Text: versions[fn].text})
			needs = needs.And(versions[fn].needs)
		}
		text, err := syntax.Apply(f.text, append(edits, p.header(f, needs)...))
		if err != nil {
			return nil, nil, err
		}
		parsed, err := p.parse(f, text)
		if err != nil {
			return nil, nil, err
		}
		files, stubs = append(files, parsed), append(stubs, needs.Stubs...)
		for _, fn := range own {
			exam := &examination{decl: declarations(parsed)[fn.index]}
			exam.Editor = syntax.Editor{Text: text, File: parsed, Base: exam.decl.Pos()}
			exam.IsCgo, exam.Declared = f.IsCgo(), p.pass.Pkg.Scope()
			exams[fn] = exam
		}
	}
	if len(stubs) == 0 {
		return files, exams, nil
	}
	parsed, err := p.stubs(stubs)
	return append(files, parsed), exams, err
}
