// Package directive reads the //pairlint: comments that declare what a function
// does to a handle, and carries them to the packages that import it.
//
//	//pairlint:acquire [pair] [key=value]... [flag]...
//	//pairlint:takes value... [ok=condition]
//
// The verbs retain, release and borrow have the form of acquire. See docs/rules.md.
package directive

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// declared is the fact of a package that has declarations or depends on one
// that has. It holds them all, since go vet hands a package fact only to direct importers.
type declared struct {
	List []rules.Declaration
}

func (*declared) AFact() {}

func (d *declared) String() string { return fmt.Sprintf("%d declarations", len(d.List)) }

// Fact returns the fact that an analyzer which calls [Collect] must declare.
func Fact() analysis.Fact { return new(declared) }

// Collect returns the declarations of the package and of all its dependencies,
// and a finding for each of its own comments that is malformed.
func Collect(pass *analysis.Pass, src *source.Package) ([]rules.Declaration, []finding.Finding) {
	all := imported(pass)
	own, findings := read(pass.Pkg, src, slices.DeleteFunc(slices.Clone(all), func(d rules.Declaration) bool { return d.Inferred }))
	return append(all, own...), findings
}

// Export passes declarations on to the importers of the package. Call it once for a pass.
func Export(pass *analysis.Pass, all []rules.Declaration) {
	if len(all) > 0 {
		pass.ExportPackageFact(&declared{all})
	}
}

// Exported returns what [Export] was given for the package of pass.
func Exported(pass *analysis.Pass) []rules.Declaration {
	var fact declared
	pass.ImportPackageFact(pass.Pkg, &fact)
	return fact.List
}

// imported returns the declarations of the dependencies, once each, in an
// order that does not depend on the driver.
func imported(pass *analysis.Pass) []rules.Declaration {
	var all []rules.Declaration
	seen := map[rules.Declaration]bool{}
	for _, pkg := range pass.Pkg.Imports() {
		var fact declared
		if !pass.ImportPackageFact(pkg, &fact) {
			continue
		}
		for _, d := range fact.List {
			if !seen[d] {
				seen[d], all = true, append(all, d)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b rules.Declaration) int { return cmp.Compare(a.Pair, b.Pair) })
	return all
}

// Declarations returns those in a fact, if it is this package's kind.
func Declarations(fact analysis.Fact) []rules.Declaration {
	if d, ok := fact.(*declared); ok {
		return d.List
	}
	return nil
}
