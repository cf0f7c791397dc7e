package packtest

import (
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/rules"
)

// A function is one of a real library, with what the packs say of it.
type function struct {
	name  string // with no star or major version
	sig   *types.Signature
	match rules.Match
}

func defaultSet(t *testing.T, pkg *types.Package) *rules.Set {
	t.Helper()
	config, err := rules.Load("")
	if err != nil {
		t.Fatal(err)
	}
	set, err := config.For(pkg, nil)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// checkClaim requires a function of the claim's name that the rule fits.
// An exact name must fit in each version of the library that has it.
func checkClaim(t *testing.T, c claim, functions []function) {
	t.Helper()
	named, fitting := 0, 0
	for _, f := range functions {
		if c.pattern.MatchString(f.name) {
			named++
			if c.confirmedBy(f.match) {
				fitting++
			}
		}
	}
	isExact := !strings.ContainsAny(strings.TrimPrefix(c.name, "(*"), "*{")
	switch {
	case named == 0:
		t.Errorf("pack %s: %s does not exist", c.pack, c.name)
	case fitting == 0, isExact && fitting < named:
		t.Errorf("pack %s: %s does not fit as %s of %s", c.pack, c.name, c.role, c.pair)
	}
}

// checkHandles requires that what each acquire yields can be given to a release
// of its pair. That catches a selector which fits but names the wrong argument.
func checkHandles(t *testing.T, functions []function, fits func(handle, release types.Type) bool) {
	t.Helper()
	released := map[string][]types.Type{}
	for _, f := range functions {
		for _, op := range f.match.Ops {
			if op.Role == rules.Release {
				released[op.Pair.Name] = append(released[op.Pair.Name], typeOf(op.Value, f.sig))
			}
		}
	}
	for _, f := range functions {
		for _, op := range f.match.Ops {
			handle := typeOf(op.Value, f.sig)
			t.Logf("%s: %s %s, %s", f.name, op.Role, op.Pair.Name, op.Value) // with -v, what each pattern matches
			if op.Pair.ByCall {
				if _, ok := handle.Underlying().(*types.Signature); !ok {
					t.Errorf("%s: %s is not a function", f.name, handle)
				}
			} else if op.Role != rules.Release && !slices.ContainsFunc(released[op.Pair.Name], func(r types.Type) bool {
				return fits(handle, r) || r.String() == op.Pair.Carrier
			}) {
				t.Errorf("%s: no release of %s takes %s, a %s", f.name, op.Pair.Name, op.Value, handle)
			}
		}
	}
}

func typeOf(s rules.Selector, sig *types.Signature) types.Type {
	var t types.Type
	switch s.Root {
	case rules.NoValue:
		return types.NewStruct(nil, nil)
	case rules.Recv:
		t = sig.Recv().Type()
	case rules.Arg:
		t = sig.Params().At(s.Index).Type()
	case rules.Result:
		t = sig.Results().At(s.Index).Type()
	}
	if s.Deref {
		t = t.Underlying().(*types.Pointer).Elem()
	}
	for _, name := range s.Fields {
		var pkg *types.Package // of the unexported fields of a C struct
		if named, ok := types.Unalias(t).(*types.Named); ok {
			pkg = named.Obj().Pkg()
		}
		field, _, _ := types.LookupFieldOrMethod(t, true, pkg, name)
		t = field.Type()
	}
	return t
}
