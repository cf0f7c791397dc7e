package rules

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"
)

// verify checks the user's names against pkg and its direct imports. A driver
// may drop the error of a dependency, so its importers raise it too. They can
// judge only exact, exported names: export data lacks the rest.
func (s *Set) verify(pkg *types.Package) error {
	b := s.config.book
	if pkg == nil || len(b.byScope) == 0 {
		return nil
	}
	doc := document{file: b.name}
	for _, p := range append([]*types.Package{pkg}, pkg.Imports()...) {
		if p != pkg && !p.Complete() || p.Path() == cPackage {
			continue
		}
		for _, e := range b.byScope[withoutMajor(pathOf(p))] {
			if !e.name.inPackage(pathOf(p)) || p != pkg && !e.name.isExactExported() {
				continue
			}
			if err := e.verifyIn(p); err != nil {
				doc.faults = append(doc.faults, &Error{b.name, e.line, err.Error()})
			}
		}
	}
	return doc.err()
}

// UnmatchedC returns a fault for each C name in the rule file that is not optional
// and stands for none of the called functions, which are named as in a rule. A missing
// Go function is an error of [Config.For], but nothing lists the C functions that exist.
func (c *Config) UnmatchedC(called []string) []*Error {
	entries := slices.SortedStableFunc(slices.Values(c.book.byScope[cPackage]), func(a, b *entry) int {
		return cmp.Or(a.line-b.line, cmp.Compare(a.name.fn, b.name.fn))
	})
	var faults []*Error
	seen := map[name]bool{}
	for _, e := range entries {
		if e.optional || seen[e.name] {
			continue
		}
		seen[e.name] = true
		if !slices.ContainsFunc(called, func(fn string) bool {
			f, _ := splitName(fn)
			xs, _ := e.name.matchABI(f)
			return xs != nil
		}) {
			faults = append(faults, &Error{c.Path, e.line, e.name.String() + " matches no call"})
		}
	}
	return faults
}

func (n name) isExactExported() bool {
	return !n.isPattern() && token.IsExported(n.fn) && (n.recv == "" || token.IsExported(n.recv))
}

// verifyIn checks that e names at least one function of pkg that it fits.
func (e *entry) verifyIn(pkg *types.Package) error {
	if e.optional {
		return nil
	}
	var misfit error
	for _, fn := range functionsNamed(pkg, e.name) {
		if misfit = e.fits(fn.Signature()); misfit == nil {
			return nil
		}
	}
	if misfit != nil {
		return fmt.Errorf("the rule does not fit %s: %w", e.name, misfit)
	}
	if alias, ok := pkg.Scope().Lookup(e.name.recv).(*types.TypeName); ok && alias.IsAlias() {
		return fmt.Errorf("%s names an alias; did you mean %q?", e.name, methodName(alias.Type(), e.name.fn))
	}
	hint := e.name.nearestIn(pkg)
	if hint == "" {
		hint = "; if it is only in tests or under a build tag, say optional = true"
	}
	return fmt.Errorf("package %s has no %s%s", pkg.Path(), e.name, hint)
}

func (e *entry) fits(sig *types.Signature) error {
	if e.fn != nil {
		return e.fn.apply(&Func{}, sig)
	}
	kind := e.pair.Kind
	if e.pair.extends {
		kind = builtinPair(e.pair.Name).Kind
	}
	_, _, err := e.op.fit(kind, sig)
	return err
}

// nearestIn returns a [suggestion] of a function of pkg. It compares the names
// without the path, whose length would make any two of them seem near.
func (n name) nearestIn(pkg *types.Package) string {
	short := func(n name) string { return n.recv + "." + n.fn }
	var words []string
	var sameFunc []name
	full := map[string]name{}
	for f := range functions(pkg, "*") {
		f.pkg = n.pkg
		words, full[short(f)] = append(words, short(f)), f
		if f.fn == n.fn {
			sameFunc = append(sameFunc, f)
		}
	}
	if word := nearest(short(n), words); word != "" {
		return fmt.Sprintf("; did you mean %q?", full[word])
	}
	if len(sameFunc) == 1 {
		return fmt.Sprintf("; did you mean %q?", sameFunc[0])
	}
	return ""
}
