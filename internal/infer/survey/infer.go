package survey

import (
	"fmt"
	"go/build"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/infer/words"
	"github.com/pairlint/pairlint/rules"
)

// A Candidate is an acquire and a release that look like a pair. Its strings
// are spelled as in a rule file, and empty where the default holds.
type Candidate struct {
	Kind            string
	Acquire         string // may be empty beside a retain
	Value, OK       string // of the acquire
	Retain, Release string
	// Deferred says that the evidence is one defer statement, and not the names.
	Deferred bool
	// Rival says that the handle has another function that frees or closes it.
	Rival bool
	// Effect is that of the release, in a candidate that is vetted.
	Effect rules.Effect
}

// The words that start or mark the names of each role.
var (
	acquireWords   = []string{"new", "create", "open", "alloc", "malloc", "allocate", "make", "acquire", "init"}
	releaseWords   = []string{"free", "destroy", "release", "delete", "dispose", "dealloc", "close", "unref", "cleanup"}
	releaseMethods = []string{"Free", "Release", "Dispose", "Close", "Destroy"}
	countMethods   = [][2]string{{"Retain", "Release"}, {"AddRef", "Release"}, {"Ref", "Unref"}, {"IncRef", "DecRef"}}
)

type inference struct {
	src       *source.Package
	set       *rules.Set
	functions map[string]function // that the package declares or calls
	unary     []function
}

func (in *inference) see(fn function) { in.functions[fn.name] = fn }

// unknown reports whether no rule gives fn a role, and one could: a rule that
// named a function of a test file would fail where the package is imported.
func (in *inference) unknown(fn function) bool {
	if fn.Func != nil && (fn.Func.Pkg() == nil || strings.HasSuffix(in.src.Fset.Position(fn.Func.Pos()).Filename, "_test.go")) {
		return false
	}
	return fn.name != "" && len(pairsOf(in.set, fn)) == 0
}

// byName returns the candidates whose names and types fit each other.
func (in *inference) byName() []Candidate {
	var acquires, releases []function
	var found []Candidate
	for _, name := range slices.Sorted(maps.Keys(in.functions)) {
		fn := in.functions[name]
		if !in.unknown(fn) || fn.isStandard() {
			continue
		}
		if _, ok := stem(fn, acquireWords); ok {
			acquires = append(acquires, fn)
		}
		if _, ok := stem(fn, releaseWords); ok && fn.Sig.Recv() == nil && fn.Sig.Params().Len() > 0 && !deletesEntry(fn) {
			releases = append(releases, fn)
		}
		if recv := fn.Sig.Recv(); recv != nil {
			if c, ok := in.byMethods(recv.Type()); ok && c.Retain != "" {
				found = append(found, c)
			}
		}
	}
	for _, acquire := range acquires {
		if c, ok := in.constructor(acquire); ok {
			found = append(found, c)
		} else if c, ok := twin(acquire, releases); ok {
			found = append(found, c)
		}
	}
	return found
}

// deletesEntry reports whether fn is told what to delete from its operand, as in batch_delete(batch, key).
func deletesEntry(fn function) bool { return isDelete(fn) && fn.Sig.Params().Len() > 1 }

// constructor matches func NewT() *T where T has a releasing method.
func (in *inference) constructor(fn function) (Candidate, bool) {
	if fn.Func == nil || fn.Sig.Results().Len() == 0 || !slices.Contains(acquireWords, words.Split(fn.Func.Name())[0]) {
		return Candidate{}, false
	}
	c, ok := in.byMethods(fn.Sig.Results().At(0).Type())
	c.Acquire = fn.name
	return c, ok
}

// byMethods returns the release, and the retain if any, that t has as methods.
func (in *inference) byMethods(t types.Type) (Candidate, bool) {
	method := func(name string) string {
		obj, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
		fn, ok := obj.(*types.Func)
		if !ok || fn.Signature().Params().Len() > 0 || !in.unknown(goFunction(fn)) || standard(fn.Pkg()) {
			return ""
		}
		in.see(goFunction(fn))
		return goFunction(fn).name
	}
	for _, names := range countMethods {
		if retain, release := method(names[0]), method(names[1]); retain != "" && release != "" {
			return Candidate{Kind: "refcount", Retain: retain, Release: release}, true
		}
	}
	for _, name := range releaseMethods {
		if release := method(name); release != "" {
			return Candidate{Release: release}, true
		}
	}
	return Candidate{}, false
}

// twin matches x_create with x_destroy, if the one yields what the other takes.
func twin(acquire function, releases []function) (Candidate, bool) {
	want, _ := stem(acquire, acquireWords)
	for _, release := range releases {
		if have, _ := stem(release, releaseWords); have != want {
			continue
		}
		c, handle := Candidate{Acquire: acquire.name, Release: release.name}, release.Sig.Params().At(0).Type()
		for i := range acquire.Sig.Params().Len() {
			if out, ok := acquire.Sig.Params().At(i).Type().(*types.Pointer); ok && types.Identical(out.Elem(), handle) {
				c.Value, c.OK = fmt.Sprintf("*arg%d", i), statusTest(acquire)
				return c, true
			}
		}
		results := acquire.Sig.Results()
		if results.Len() > 0 && types.Identical(results.At(0).Type(), handle) && !yieldsData(acquire) {
			return c, true
		}
	}
	return Candidate{}, false
}

// statusTest guesses that a C function with an out-parameter returns 0 for success.
func statusTest(fn function) string {
	if results := fn.Sig.Results(); fn.C != "" && results.Len() == 1 {
		if basic, ok := results.At(0).Type().Underlying().(*types.Basic); ok && basic.Info()&types.IsInteger != 0 {
			return "result == 0"
		}
	}
	return ""
}

// standard reports whether pkg is in the standard library, which the packs cover.
func standard(pkg *types.Package) bool {
	if root, _, _ := strings.Cut(pkg.Path(), "/"); strings.Contains(root, ".") {
		return false
	}
	info, err := os.Stat(filepath.Join(build.Default.GOROOT, "src", pkg.Path()))
	return err == nil && info.IsDir()
}
