package rules

import "testing"

func TestAliases(t *testing.T) {
	pkg := world{}.add(t, "a.org/old/v3/p", `package p
		type T struct{}
		func New() *T
		func NewShared() *T
		func (*T) Free()`)
	s := mustSet(t, `
		[[pair]]
		name = "t"
		aliases = { "a.org/new" = "a.org/old" }
		acquire = ["a.org/new/p.New*", "a.org/new/p.AddedLater"]
		release = "(*a.org/new/p.T).Free"
		except = "a.org/new/p.NewShared"`, pkg)
	wantOps(t, s, pkg, map[string]string{"New": "acquire t result", "NewShared": "", "T.Free": "release t recv"})
}
