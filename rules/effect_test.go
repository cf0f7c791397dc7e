package rules

import (
	"slices"
	"testing"
)

func TestEffects(t *testing.T) {
	w := world{}
	system := w.add(t, "os", "package os\nfunc RemoveAll(string) error")
	pkg := w.add(t, "a.org/p", `package p
		import _ "os"
		type T struct{}
		func New() *T
		func Scratch() string
		func (*T) Detach()
		func (*T) Publish()
		func (*T) Erase()
		func (*T) Close()`)
	s := mustSet(t, `
		[[pair]]
		name = "t"
		acquire = "a.org/p.New"
		release = [
			{ func = "(*a.org/p.T).Detach", effect = "detaches" },
			{ func = "(*a.org/p.T).Erase", effect = "destroys" },
			{ func = "(*a.org/p.T).Publish", effect = "commits" },
			"(*a.org/p.T).Close",
		]
		[[pair]]
		name = "scratch"
		acquire = "a.org/p.Scratch"
		release = "os.RemoveAll"`, pkg)
	p := s.Pair("t")
	for i, method := range []string{"Close", "Publish", "Erase", "Detach"} {
		name, want := "(*a.org/p.T)."+method, Effect(i)
		if at := slices.Index(p.Releases, name); at != i || p.EffectOf(name) != want {
			t.Errorf("%s is release %d with effect %s, want %d and %s", method, at, p.EffectOf(name), i, want)
		}
		if got := s.Lookup(callee(t, pkg, "T."+method)).Ops[0].Effect; got != want {
			t.Errorf("a call of %s has the effect %s, want %s", method, got, want)
		}
	}
	op := s.Lookup(callee(t, system, "RemoveAll")).Ops[0]
	if op.Effect != Destroys || op.Pair.EffectOf("os.RemoveAll") != Destroys {
		t.Errorf("os.RemoveAll has the effect %s in a pair that states none", op.Effect)
	}
}
