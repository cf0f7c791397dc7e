package directive

import (
	"go/types"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pairlint/pairlint/rules"
)

// FuzzDirectives wants each comment to be reported, or else to take effect on its function.
func FuzzDirectives(f *testing.F) {
	f.Add("acquire", "release repeat")
	f.Add(`acquire slot value=*out ok="n >= 0" owner=t kind=refcount`, "release slot value=recv owner=other // note")
	f.Add(`takes t, out ok="err == nil"`, "takes")
	f.Add("retain p.T owed=if-paired uses=A,B", "release p.T count=arg-1")
	f.Add("borrow libc.memory", "release os.file value=t.next")
	f.Add("acquire by-call", "retain kind=lock")
	f.Add("acquire p.{x}", "release p.{x}")
	config, err := rules.Load("")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		if both := first + " " + second; !utf8.ValidString(both) || strings.ContainsAny(both, "\x00\r\n\ufeff") || strings.Contains(both, ignoreVerb) {
			return
		}
		d := newDriver()
		decls, findings := d.collect(t, "p", "package p\ntype T struct{ next *T }\n"+
			prefix+first+"\nfunc Get(t *T, out **T) (got *T, n int, err error)\n"+
			prefix+second+"\nfunc (t *T) Put(other *T, n int) bool\n")
		if len(decls)+len(findings) != 2 {
			t.Fatalf("two comments give %+v and %+v", decls, findings)
		}
		pkg := d.packages["p"]
		set, err := config.For(pkg, decls)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range decls {
			fn := method(pkg, "T", "Put")
			if decl.Func != fn.FullName() {
				fn = pkg.Scope().Lookup("Get").(*types.Func)
			}
			match := set.Lookup(rules.Callee{Func: fn})
			acts := slices.ContainsFunc(match.Ops, func(op rules.Op) bool { return op.Role.String() == decl.Verb && op.Pair.Name == decl.Pair })
			// A pair can lose its release to a fault in the other comment.
			if !acts && (decl.Verb != rules.Takes || match.Func == nil || len(match.Func.Takes) == 0) && len(findings) == 0 {
				t.Errorf("%+v is accepted, and gives %+v", decl, match)
			}
		}
	})
}
