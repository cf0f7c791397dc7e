package directive

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/pairlint/pairlint/rules"
)

// resolve completes the declaration of each site that parsed, or sets its error.
func resolve(pkg *types.Package, sites []*site, imported []rules.Declaration) {
	sound := func() []*site {
		return slices.DeleteFunc(slices.Clone(sites), func(s *site) bool { return s.err != nil })
	}
	locks := map[string]bool{}
	for _, d := range imported {
		locks[d.Pair] = locks[d.Pair] || d.Kind == rules.Lock.String()
	}
	isLock := func(pair string) bool {
		kind, _ := rules.BuiltinKind(pair)
		return locks[pair] || kind == rules.Lock
	}
	for _, statesKind := range []bool{true, false} {
		for _, s := range sound() {
			if (s.decl.Kind != "") == statesKind {
				s.err = s.bind(pkg, imported, isLock)
				locks[s.decl.Pair] = locks[s.decl.Pair] || s.decl.Kind == rules.Lock.String()
			}
		}
	}
	byPair := map[string][]*site{}
	for _, s := range sound() {
		if s.decl.Verb != rules.Takes && !s.decl.Extends {
			byPair[s.decl.Pair] = append(byPair[s.decl.Pair], s)
		}
	}
	for _, group := range byPair {
		checkPair(group)
	}
}

// bind fits the declaration to its function, and gives its pair a full name.
func (s *site) bind(pkg *types.Package, imported []rules.Declaration, isLock func(pair string) bool) error {
	d, sig := &s.decl, s.fn.Signature()
	d.Func = s.fn.FullName()
	if d.Verb == rules.Takes && d.Value == "" {
		if sig.Params().Len() != 1 {
			return errors.New("name the parameter that the function takes")
		}
		d.Value = "arg0"
	}
	for _, text := range []*string{&d.Value, &d.OK, &d.Owner, &d.Count} {
		*text = numbered(*text, sig)
	}
	if d.Verb == rules.Takes {
		_, err := d.Check(sig)
		return err
	}

	// Where an acquire's handle is depends on the kind, which another declaration may state.
	asLock := *d
	asLock.Kind = rules.Lock.String()
	if d.Verb == "acquire" && d.Kind == "" && identify(&asLock, sig, pkg) == nil && isLock(asLock.Pair) {
		d.Pair, d.Extends = asLock.Pair, asLock.Extends
	} else if err := identify(d, sig, pkg); err != nil {
		return err
	}
	switch {
	case !d.Extends:
		return nil
	case d.Kind != "" || d.Owed != "" || d.Uses != "" || d.ByCall || d.Repeat || d.Shared:
		return fmt.Errorf("%s is defined elsewhere, so only its functions can be declared here", d.Pair)
	case slices.ContainsFunc(imported, func(other rules.Declaration) bool { return other.Pair == d.Pair }):
		return nil
	}
	_, err := rules.BuiltinKind(d.Pair)
	return err
}

// identify checks d against sig, and sets its Pair to a full name and its Extends.
func identify(d *rules.Declaration, sig *types.Signature, pkg *types.Package) error {
	handle, err := d.Check(sig)
	switch {
	case err != nil:
		return err
	case d.Pair == "":
		obj := namedType(handle)
		if obj == nil {
			return errors.New("name the pair, since the type of the handle has no name")
		}
		d.Pair, d.Extends = obj.Pkg().Path()+"."+obj.Name(), obj.Pkg() != pkg
	case token.IsIdentifier(strings.ReplaceAll(d.Pair, "-", "_")):
		d.Pair = pkg.Path() + "." + d.Pair
	case strings.ContainsAny(d.Pair, "*{}"):
		return fmt.Errorf("bad pair name %q: only a rule file can hold patterns", d.Pair)
	default:
		d.Extends = !strings.HasPrefix(d.Pair, pkg.Path()+".")
	}
	return nil
}

// checkPair checks that the declarations of one pair make a whole.
func checkPair(group []*site) {
	givesBack := func(s *site) bool { return s.decl.Verb == "release" && s.decl.Effect != rules.Detaches.String() }
	var first rules.Declaration
	for _, s := range group {
		d := s.decl
		if d.Verb == "retain" && d.Kind == "" {
			d.Kind = "refcount"
		}
		s.err = errors.Join(agree("kind", &first.Kind, d.Kind), agree("owed", &first.Owed, d.Owed), agree("uses", &first.Uses, d.Uses))
		first.ByCall = first.ByCall || d.ByCall
	}
	if !slices.ContainsFunc(group, givesBack) && !first.ByCall {
		for _, s := range group {
			s.err = fmt.Errorf("the pair %s has no %srelease in this package", s.decl.Pair, prefix)
		}
	}
}

// agree notes the first value of a trait, and fails on another.
func agree(key string, first *string, value string) error {
	if *first == "" {
		*first = value
	} else if value != "" && value != *first {
		return fmt.Errorf("%s=%s contradicts %s=%s on another function of the pair", key, value, key, *first)
	}
	return nil
}

// numbered replaces the names of sig's variables that start the selectors in text by their places.
func numbered(text string, sig *types.Signature) string {
	selectors := strings.Split(text, ",")
	for i, selector := range selectors {
		rest := strings.TrimPrefix(selector, "*")
		name := rest
		if end := strings.IndexAny(rest, ". =!<>"); end >= 0 {
			name = rest[:end]
		}
		if place := placeOf(name, sig); place != "" {
			selectors[i] = strings.Replace(selector, name, place, 1)
		}
	}
	return strings.Join(selectors, ",")
}

func placeOf(name string, sig *types.Signature) string {
	if name == "" || name == "_" {
		return ""
	}
	if recv := sig.Recv(); recv != nil && recv.Name() == name {
		return "recv"
	}
	for root, list := range map[string]*types.Tuple{"arg": sig.Params(), "result": sig.Results()} {
		for i := range list.Len() {
			if list.At(i).Name() == name {
				return root + strconv.Itoa(i)
			}
		}
	}
	return ""
}

// namedType returns the declaration of t or of what it points to, or nil.
func namedType(t types.Type) *types.TypeName {
	if ptr, ok := types.Unalias(t).(*types.Pointer); ok {
		t = ptr.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj()
	}
	return nil
}
