package rules

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/code/cgo"
)

// A Fit says whether a name in the rule file applies to one function that it stands for. It has no line number, and
// so stays true while the file's layout changes.
type Fit struct {
	Entry   string
	Problem string `json:",omitempty"` // empty if it applies
}

// Fits tries the rule file on the Go functions that pkg declares and the C functions that it calls. It covers what
// [Config.For] lets pass: a C function, an optional name, and a pattern that yields no handle of its pair.
func (c *Config) Fits(pkg *types.Package) []Fit {
	s, err := c.For(pkg, nil)
	if err != nil {
		return nil // the analysis fails with it
	}
	var fits []Fit
	try := func(h hit, f name, sig *types.Signature) {
		fit := Fit{Entry: c.entryKey(h.entry)}
		if problem := s.misfit(h, sig); problem != "" {
			fit.Problem = fmt.Sprintf("the rule does not fit %s: %s", f, problem)
		}
		fits = append(fits, fit)
	}
	for _, id := range pkg.Scope().Names() {
		stub, isFunc := pkg.Scope().Lookup(id).(*types.Func)
		if f := cName(cgo.Name(id)); isFunc && f.fn != "" {
			for _, h := range s.named(f) {
				if h.book == c.book {
					try(h, f, cgo.Signature(id, stub.Signature()))
				}
			}
		}
	}
	for _, e := range c.book.byScope[withoutMajor(pathOf(pkg))] {
		for _, fn := range functionsNamed(pkg, e.name) {
			if f := funcName(fn); e.name.match(f) != nil && !e.excepts(f) {
				try(hit{entry: e, xs: e.name.match(f)}, f, fn.Signature())
			}
		}
	}
	return fits
}

// misfit returns why h has no effect on a call of sig, or "".
func (s *Set) misfit(h hit, sig *types.Signature) string {
	if err := h.fits(sig); err != nil {
		return err.Error()
	}
	if h.op == nil || !slices.ContainsFunc(h.xs, func(x string) bool { return s.pairOf(h.entry, x) != nil }) {
		return "" // a func rule, or a pair that is disabled
	}
	// A release through an interface takes the handle only in the packages that can see the interface.
	outOfSight := func(e *entry) bool { return e.op.role == Release && s.visible[e.name.scope()] == nil }
	if _, applies := s.opFor(h, sig); applies || h.name.pkg == cPackage || slices.ContainsFunc(h.pair.entries, outOfSight) {
		return ""
	}
	return fmt.Sprintf("no release of the pair takes what %s yields", h.name)
}

// entryKey identifies e by the meaning of its table. The optional entries of one name are one: they are the
// signatures that a function has in different versions.
func (c *Config) entryKey(e *entry) string {
	table, siblings := len(c.book.pairs)+slices.Index(c.book.funcs, e.fn), e.siblings()
	if e.pair != nil {
		table = slices.Index(c.book.pairs, e.pair)
	}
	place := slices.IndexFunc(siblings, func(other *entry) bool {
		return other == e || e.optional && other.optional && other.name == e.name
	})
	return fmt.Sprint(digest([]byte(c.tables[table])), ".", place)
}

// siblings returns the entries of e's table, e among them.
func (e *entry) siblings() []*entry {
	if e.pair != nil {
		return e.pair.entries
	}
	return e.fn.entries
}

// Misfits returns a fault for each name that fits has tried and that applies to none of its functions. A C pattern
// counts only if whole says that fits are those of all the packages, since another may call a function that it fits.
func (c *Config) Misfits(fits []Fit, whole bool) []*Error {
	problems, applies := map[string]string{}, map[string]bool{}
	for _, fit := range fits {
		applies[fit.Entry] = applies[fit.Entry] || fit.Problem == ""
		problems[fit.Entry] = max(problems[fit.Entry], fit.Problem) // the same in any order
	}
	var faults []*Error
	for _, e := range c.book.entries() {
		if len(problems) == 0 || !whole && e.name.pkg == cPackage && e.name.isPattern() {
			continue
		}
		if key := c.entryKey(e); problems[key] != "" && !applies[key] {
			faults = append(faults, &Error{c.Path, e.line, problems[key]})
			delete(problems, key)
		}
	}
	return faults
}
