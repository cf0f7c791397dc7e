package packtest

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/pairlint/pairlint/rules"
)

// A claim is one function name in a pack. It is read and matched here without
// package rules, so that a fault of that package cannot hide one of a pack.
type claim struct {
	pack, pair string
	role       string // a key of a pair, "func", "except", or "member" for a func rule that speaks only of pairs
	name       string
	value      string
	pattern    *regexp.Regexp
}

func (c claim) isC() bool { return strings.HasPrefix(c.name, "C.") }

var goName = regexp.MustCompile(`^\(?\*?(.*?)\.[\w*{}]+(\)\.[\w*{}]+)?$`)

// pkg returns the package path of a Go name, or "".
func (c claim) pkg() string {
	if c.isC() || strings.HasPrefix(c.name, "chan.") || strings.HasPrefix(c.name, "(interface)") {
		return ""
	}
	return goName.FindStringSubmatch(c.name)[1]
}

// confirmedBy reports whether m holds what the claim says.
func (c claim) confirmedBy(m rules.Match) bool {
	switch c.role {
	case "except", "member":
		return true
	case "func":
		return m.Func != nil
	}
	prefix, _, generic := strings.Cut(c.pair, "{x}")
	for _, op := range m.Ops {
		samePair := op.Pair.Name == c.pair || generic && strings.HasPrefix(op.Pair.Name, prefix)
		sameValue := c.value == "" || strings.Contains(c.value, "-") || c.value == op.Value.String()
		if samePair && sameValue && op.Role.String() == c.role {
			return true
		}
	}
	return false
}

func packFiles(t *testing.T) []string {
	t.Helper()
	files, _ := filepath.Glob("../packs/*.toml")
	if len(files) == 0 {
		t.Fatal("no packs")
	}
	return files
}

func readClaims(t *testing.T) []claim {
	t.Helper()
	var claims []claim
	for _, file := range packFiles(t) {
		var tables struct{ Pair, Func []map[string]any }
		if _, err := toml.DecodeFile(file, &tables); err != nil {
			t.Fatal(err)
		}
		pack := strings.TrimSuffix(filepath.Base(file), ".toml")
		for _, pair := range tables.Pair {
			for _, role := range []string{"acquire", "retain", "release", "borrow", "except"} {
				claims = appendClaims(claims, claim{pack: pack, pair: pair["name"].(string), role: role}, pair[role])
			}
		}
		for _, fn := range tables.Func {
			role := "func"
			if fn["effect"] != nil || fn["repeat"] != nil {
				role = "member"
			}
			claims = appendClaims(claims, claim{pack: pack, role: role}, fn["name"])
			claims = appendClaims(claims, claim{pack: pack, role: "except"}, fn["except"])
		}
	}
	return claims
}

func appendClaims(claims []claim, c claim, value any) []claim {
	switch v := value.(type) {
	case string:
		quoted := regexp.QuoteMeta(strings.Replace(v, "(*", "(", 1))
		c.name, c.pattern = v, regexp.MustCompile("^"+strings.NewReplacer(`\*`, `\w*`, `\{x\}`, `\w+`).Replace(quoted)+"$")
		return append(claims, c)
	case []any:
		for _, item := range v {
			claims = appendClaims(claims, c, item)
		}
	case map[string]any:
		c.value, _ = v["value"].(string)
		return appendClaims(claims, c, v["func"])
	}
	return claims
}
