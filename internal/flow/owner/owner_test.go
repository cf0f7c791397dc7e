package owner_test

import (
	"go/types"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/owner"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

func typeNamed(p *flowtest.Package, name string) types.Type {
	return p.IR.SSA.Pkg.Scope().Lookup(name).Type()
}

func pointerTo(p *flowtest.Package, name string) types.Type {
	return types.NewPointer(typeNamed(p, name))
}

// pathTo returns the way from a pointer to a struct through some fields, each of which but the last is a pointer too.
func pathTo(p *flowtest.Package, typeName string, fields ...string) []summary.Step {
	var path []summary.Step
	t := typeNamed(p, typeName)
	for _, name := range fields {
		v, _, _ := types.LookupFieldOrMethod(t, true, p.IR.SSA.Pkg, name)
		path, t = append(path, summary.Step{Kind: summary.Deref}, summary.FieldStep(v.(*types.Var))), v.Type()
	}
	return path
}

// pairOf returns the pair of a function of the prelude.
func pairOf(p *flowtest.Package, acquire string) *rules.Pair {
	return p.Model.CalleeOf(p.Func(acquire)).Ops[0].Pair
}

const conns = `
type conn struct {
	sock, log, spare, viaHelper, viaGetter, cleared *File
	Public *File
	inner  *inner
}

type inner struct{ used, unused *File }

func (c *conn) Close() error {
	closeFile(c.viaHelper)
	c.inner.used.Close()
	c.cleared = nil
	return c.sock.Close()
}

func (c *conn) Log() *File    { return c.log }
func (c *conn) getter() *File { return c.viaGetter }
func (c *conn) peek() int     { return c.spare.Read() + c.inner.unused.Read() }

func finish(c *conn)    { c.getter().Close() }
func closeFile(f *File) { f.Close() }
`

func TestOwnershipOf(t *testing.T) {
	for _, test := range []struct {
		fields string
		want   owner.Ownership
		blamed int
	}{
		{"sock", owner.Releasable, -1},
		{"viaHelper", owner.Releasable, -1},
		{"viaGetter", owner.Releasable, -1},
		{"Public", owner.Releasable, -1},
		{"inner.used", owner.Releasable, -1},
		{"log", owner.PassedOn, -1},
		{"spare", owner.NeverReleased, 1},
		{"cleared", owner.NeverReleased, 1},
		{"inner.unused", owner.NeverReleased, 1},
	} {
		p := flowtest.New(t, conns) // each question must have its own functions summarized
		got, blamed := p.Owners.OwnershipOf(pathTo(p, "conn", strings.Split(test.fields, ".")...), pairOf(p, "Open"))
		if got != test.want || blamed != test.blamed {
			t.Errorf("%s: got %d at step %d, want %d at step %d", test.fields, got, blamed, test.want, test.blamed)
		}
	}
}

func TestReleaseOfAnotherPairDoesNotCount(t *testing.T) {
	p := flowtest.New(t, conns)
	if got, _ := p.Owners.OwnershipOf(pathTo(p, "conn", "sock"), pairOf(p, "NewRef")); got != owner.NeverReleased {
		t.Errorf("got %d, want NeverReleased", got)
	}
}

func TestDistrustedFunctionHandsItsFieldsOn(t *testing.T) {
	p := flowtest.New(t, conns)
	p.Owners.Fields.Distrust(p.Func("peek"))
	if got, _ := p.Owners.OwnershipOf(pathTo(p, "conn", "spare"), pairOf(p, "Open")); got != owner.PassedOn {
		t.Errorf("got %d, want PassedOn", got)
	}
}

func TestSealedTellsImporters(t *testing.T) {
	p := flowtest.New(t, conns)
	importer := flowtest.New(t, "")
	for name, want := range map[string]owner.Ownership{"sock": owner.Releasable, "spare": owner.NeverReleased} {
		holder := summary.Place{Root: summary.Result, Path: pathTo(p, "conn", name)}
		sealed := p.Owners.Sealed(summary.Subject{}, holder)
		if got, _ := importer.Owners.OwnershipOf(sealed.Path, nil); got != want {
			t.Errorf("an importer takes %v for %d, want %d", sealed, got, want)
		}
		if holder.Path[1].Sealed {
			t.Errorf("the path that was given has become %v", holder)
		}
	}
}

func TestMethods(t *testing.T) {
	p := flowtest.New(t, `
		type conn struct{ sock, log, spare *File }

		func (c *conn) Close() error {
			if choice() { c.log.Close() }
			return c.sock.Close()
		}`)
	conn, closing := pointerTo(p, "conn"), summary.Method("Close")
	for _, test := range []struct {
		field       string
		may, surely bool
	}{{"sock", true, true}, {"log", true, false}, {"spare", false, false}} {
		path := pathTo(p, "conn", test.field)
		may, surely := p.Owners.MethodReleases(conn, closing, path), p.Owners.MethodSurelyReleases(conn, closing, path)
		if may != test.may || surely != test.surely {
			t.Errorf("%s: Close may release it is %t, and surely %t; want %t and %t", test.field, may, surely, test.may, test.surely)
		}
		offered, _ := p.Owners.ReleaseOffered(conn, summary.Place{Root: summary.Result, Path: path}, pairOf(p, "Open"))
		if (offered == closing) != test.may {
			t.Errorf("%s: the release offered is %q", test.field, offered)
		}
	}
}

func TestIsOption(t *testing.T) {
	p := flowtest.New(t, `
		type config struct{ file *File }
		type withFile struct{ file *File }
		type reader struct{ file *File }

		func (o *withFile) apply(c *config) { c.file = o.file }
		func (r *reader) read() int         { return r.file.Read() }`)
	for name, want := range map[string]bool{"withFile": true, "reader": false, "config": false} {
		if got := p.Owners.IsOption(pointerTo(p, name), pathTo(p, name, "file")); got != want {
			t.Errorf("%s: got %t, want %t", name, got, want)
		}
	}
}

func TestReleaserOf(t *testing.T) {
	p := flowtest.New(t, `
		type conn struct{ a, b, c, Public *File }

		func dial() *conn        { return new(conn) }
		func drop(c *conn)       { c.a.Close(); c.b.Close(); c.Public.Close() }
		func (c *conn) HangUp()  { c.a.Close() }
		func two(c *conn, n int) { c.c.Close() }`)
	for name, want := range map[string]string{"a": ".HangUp", "b": "drop", "c": "", "Public": ""} {
		at := summary.Place{Root: summary.Result, Path: pathTo(p, "conn", name)}
		if got := p.Owners.ReleaserOf(p.Func("dial"), at, pairOf(p, "Open")); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
