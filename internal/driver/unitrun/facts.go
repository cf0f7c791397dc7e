package unitrun

import (
	"cmp"
	"encoding/gob"
	"fmt"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/objectpath"
)

// A factSet holds the facts that a unit can see. It is not safe for concurrent use.
type factSet struct {
	own      *types.Package
	packages map[string]*types.Package // all that the imports' types mention

	bundles map[bundleID][]byte
	opened  map[bundleID]bool
	facts   map[factKey]analysis.Fact
	err     error // from the first bundle that did not decode
}

type factKey struct {
	pkg *types.Package
	obj types.Object // nil for the package
	typ reflect.Type
}

func (k factKey) bundle() bundleID {
	id := bundleID{k.pkg.Path(), member}
	if _, isType := k.obj.(*types.TypeName); k.obj == nil {
		id.Kind = wholePackage
	} else if !isType && k.obj.Parent() == k.pkg.Scope() {
		id.Kind = topLevel
	}
	return id
}

func newFactSet(factTypes []analysis.Fact) *factSet {
	for _, fact := range factTypes {
		gob.Register(fact)
	}
	return &factSet{
		packages: map[string]*types.Package{},
		bundles:  map[bundleID][]byte{}, opened: map[bundleID]bool{}, facts: map[factKey]analysis.Fact{},
	}
}

// offer makes the bundles of an import available.
func (s *factSet) offer(bundles []bundle) {
	for _, b := range bundles {
		s.bundles[b.ID] = b.Entries
	}
}

// attach gives pass the functions that import and export facts.
func (s *factSet) attach(pass *analysis.Pass) {
	s.own = pass.Pkg
	pass.ImportObjectFact = func(obj types.Object, fact analysis.Fact) bool { return s.get(obj.Pkg(), obj, fact) }
	pass.ImportPackageFact = func(pkg *types.Package, fact analysis.Fact) bool { return s.get(pkg, nil, fact) }
	pass.ExportPackageFact = func(fact analysis.Fact) { s.facts[factKey{s.own, nil, reflect.TypeOf(fact)}] = fact }
	pass.ExportObjectFact = func(obj types.Object, fact analysis.Fact) {
		if obj.Pkg() != s.own {
			panic(fmt.Sprintf("%s exports a fact about %s", s.own, obj))
		}
		s.facts[factKey{s.own, obj, reflect.TypeOf(fact)}] = fact
	}
}

func (s *factSet) get(pkg *types.Package, obj types.Object, into analysis.Fact) bool {
	if pkg == nil {
		return false
	}
	key := factKey{pkg, obj, reflect.TypeOf(into)}
	if id := key.bundle(); !s.opened[id] && pkg != s.own {
		s.opened[id] = true
		s.open(id)
	}
	fact, ok := s.facts[key]
	if ok {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(fact).Elem())
	}
	return ok
}

func (s *factSet) open(id bundleID) {
	pkg, data := s.packages[id.Package], s.bundles[id]
	if pkg == nil || data == nil {
		return
	}
	entries, err := decodeEntries(data)
	if err != nil && s.err == nil {
		s.err = fmt.Errorf("reading the facts of %s: %w", id.Package, err)
	}
	for _, e := range entries {
		key := factKey{pkg: pkg, typ: reflect.TypeOf(e.Fact)}
		if e.Object != "" {
			if key.obj, err = objectpath.Object(pkg, e.Object); err != nil {
				continue // the unit's imports do not mention it
			}
		}
		s.facts[key] = e.Fact
	}
}

// export returns the unit's own facts, and those of the members that its types
// may lead an importer to, in a fixed order.
func (s *factSet) export() ([]bundle, error) {
	if s.err != nil {
		return nil, s.err
	}
	var bundles []bundle
	for id, data := range s.bundles {
		if id.Kind == member && s.packages[id.Package] != nil {
			bundles = append(bundles, bundle{id, data})
		}
	}
	// In a fixed order, since gob numbers types as it meets them.
	for k, entries := range s.ownEntries() {
		if len(entries) == 0 {
			continue
		}
		slices.SortFunc(entries, func(a, b entry) int {
			return cmp.Or(cmp.Compare(a.Object, b.Object), cmp.Compare(reflect.TypeOf(a.Fact).String(), reflect.TypeOf(b.Fact).String()))
		})
		data, err := encodeEntries(entries)
		if err != nil {
			return nil, err
		}
		bundles = append(bundles, bundle{bundleID{s.own.Path(), kind(k)}, data})
	}
	slices.SortFunc(bundles, func(a, b bundle) int {
		return cmp.Or(cmp.Compare(a.ID.Package, b.ID.Package), cmp.Compare(a.ID.Kind, b.ID.Kind))
	})
	return bundles, nil
}

// ownEntries returns, by kind, the unit's facts about what an importer can name.
func (s *factSet) ownEntries() (byKind [member + 1][]entry) {
	var paths objectpath.Encoder
	for key, fact := range s.facts {
		if key.pkg != s.own {
			continue
		}
		e := entry{Fact: fact}
		if key.obj != nil {
			var err error
			if e.Object, err = paths.For(key.obj); err != nil {
				continue
			}
		}
		k := key.bundle().Kind
		byKind[k] = append(byKind[k], e)
	}
	return byKind
}
