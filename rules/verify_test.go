package rules

import (
	"go/types"
	"strings"
	"testing"
)

func TestRulesAreVerified(t *testing.T) {
	w := world{}
	lib := w.add(t, "a.org/lib/v2", `package lib
		type Buffer struct{}
		type Alias = Buffer
		func NewBuffer() *Buffer
		func Begin() error
		func (*Buffer) Free()`)
	app := w.add(t, "a.org/app", `package app; import _ "a.org/lib/v2"`)
	partial := types.NewPackage("a.org/far", "far")
	partial.SetImports([]*types.Package{types.NewPackage("a.org/lib/v2", "lib")})

	for _, test := range []struct {
		acquire, want string
		inImporter    bool
	}{
		{`"a.org/lib.NewBuffer"`, "", false},
		{`"a.org/lib/v3.Missing"`, "", false},
		{`{ func = "a.org/lib.Missing", optional = true }`, "", false},
		{`"a.org/lib.NewBufer"`, `rules.toml:4: package a.org/lib/v2 has no a.org/lib.NewBufer; did you mean "a.org/lib.NewBuffer"?`, true},
		{`"a.org/lib.Free"`, `did you mean "(*a.org/lib.Buffer).Free"?`, true},
		{`"(*a.org/lib.Alias).Free"`, `names an alias; did you mean "(a.org/lib/v2.Buffer).Free"?`, true},
		{`"a.org/lib.onlyInTests"`, "say optional = true", false},
		{`"a.org/lib.Nwe*"`, "has no a.org/lib.Nwe*", false},
		{`"a.org/lib.Begin"`, "its first result is a status", true},
		{`{ func = "a.org/lib.NewBuffer", value = "arg0" }`, "arg0: the function has 0 parameters", true},
		{`{ func = "a.org/lib.NewBuffer", value = "recv" }`, "has no receiver", true},
		{`{ func = "a.org/lib.NewBuffer", value = "result.Body" }`, "has no field Body", true},
		{`{ func = "a.org/lib.NewBuffer", ok = "result == 0" }`, "cannot be compared with 0", true},
	} {
		c := mustParse(t, "[[pair]]\nname = 'b'\nrelease = '(a.org/lib.Buffer).Free'\nacquire = "+test.acquire)
		if _, err := c.For(lib, nil); (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.acquire, err, test.want)
		}
		if _, err := c.For(app, nil); (err != nil) != test.inImporter {
			t.Errorf("%s, in an importer: %v", test.acquire, err)
		}
		if _, err := c.For(partial, nil); err != nil {
			t.Errorf("%s, with an incomplete import: %v", test.acquire, err)
		}
	}
}

func TestUnmatchedC(t *testing.T) {
	c := mustParse(t, `# "C.db_opne" is a typo
[[pair]]
name = "db"
acquire = ["C.db_opne", "C.db_dup", { func = "C.db_open16", optional = true }]
release = "C.db_c*"

[[func]]
name = ["C.db_opne", "a.org/p.F"]
borrows = "all"
`)
	faults := c.UnmatchedC([]string{"C.db_open", "C.db_dup_v2_ptsz", "C.db_close", "a.org/p.db_opne"})
	if len(faults) != 1 || faults[0].Error() != "rules.toml:4: C.db_opne matches no call" {
		t.Errorf("got %v", faults)
	}
}
