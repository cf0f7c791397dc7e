package rules

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func FuzzSelector(f *testing.F) {
	for _, seed := range []string{"result", "result-1.Body", "*arg0.ptr", "recv", "none", "arg", "*recv", "arg1-"} {
		f.Add(seed)
	}
	grammar := regexp.MustCompile(`^(none|(result(-?\d+)?|recv|\*?arg-?\d+)(\.[\pL_][\pL\p{Nd}_]*)*)$`)
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := parseSelector(text); err == nil {
			if !grammar.MatchString(text) {
				t.Errorf("%q is accepted", text)
			}
			if again, err := parseSelector(s.String()); err != nil || !again.equal(s) {
				t.Errorf("%q prints as %q, which gives %v, %v", text, s, again, err)
			}
		}
	})
}

func FuzzCond(f *testing.F) {
	for _, seed := range []string{"always", "result == 0", "*arg-1!=nil", "result1 >= -0x10", "result < true", "result = 0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := parseCond(text); err == nil {
			if again, err := parseCond(c.String()); err != nil || !again.Of.equal(c.Of) || again.Op != c.Op || again.Value != c.Value {
				t.Errorf("%q prints as %q, which gives %v, %v", text, c, again, err)
			}
		}
	})
}

func FuzzName(f *testing.F) {
	for _, seed := range []string{"C.f", "(*a.org/p.T[K, V]).M", "gopkg.in/yaml.v3.New*", "(interface).M", "(p.{x}).Close", "chan.send"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, err := parseName(text)
		if err != nil {
			return
		}
		if n.match(n.bind("X")) == nil {
			t.Errorf("%q does not match itself", text)
		}
		if again, err := parseName(n.String()); err != nil || again != n {
			t.Errorf("%q prints as %q, which gives %#v, %v", text, n, again, err)
		}
	})
}

func FuzzPattern(f *testing.F) {
	f.Add("New", "", "NewMatList")
	f.Add("*a*", "_b*b", "xay_bb")
	small := regexp.MustCompile(`^[\w*]{0,12} [\w*]{0,12} \w{0,24}$`)
	f.Fuzz(func(t *testing.T, before, after, s string) {
		if !small.MatchString(before + " " + after + " " + s) {
			return
		}
		matches := func(x string) bool {
			return regexp.MustCompile("^" + strings.ReplaceAll(before+x+after, "*", ".*") + "$").MatchString(s)
		}
		xs := bindings(before+variable+after, s)
		if (xs != nil) != matches(".+") || slices.ContainsFunc(xs, func(x string) bool { return !matches(x) }) {
			t.Errorf("%s{x}%s on %s gives %q", before, after, s, xs)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(settings)
	f.Add("[[func]]\nname = ['C.f']\ntakes = 'arg0'\nok = \"result == 0\"\npair = [{ name = '''a''', acquire.func = 1979-05-27 }]")
	f.Add("[[pair]]\nname = 'os.file'\n[[pair.acquire]]\n\"func\" = \"\"\"C.f\"\"\"\nvalue = '*arg0' # ]\n")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse("f", []byte(text))
		if err != nil {
			if fault, ok := errors.AsType[*Error](err); !ok || fault.Line > strings.Count(text, "\n")+1 {
				t.Errorf("the fault is not in the file: %v", err)
			}
			return
		}
		set, err := c.For(nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(c.text, "\n")
		for _, p := range c.book.pairs {
			if name := strings.Replace(p.Name, variable, "X", 1); set.Pair(name) == nil && len(c.disable) == 0 && !strings.Contains(text, "except") {
				t.Errorf("the pair %q is accepted, and is not in force", p.Name)
			}
		}
		for _, e := range c.book.entries() {
			// An escape or a string of several lines can hide the name.
			if e.line < 1 || !strings.Contains(lines[e.line-1], e.name.fn) && !strings.Contains(text, `\`) && !strings.Contains(text, `"""`) && !strings.Contains(text, "'''") {
				t.Errorf("%s is not on line %d", e.name, e.line)
			}
		}
		if windows, err := Parse("f", []byte("\ufeff"+strings.ReplaceAll(c.text, "\n", "\r\n"))); err != nil || windows.Hash() != c.Hash() {
			t.Errorf("as Windows saves it, it is another file: %v", err)
		}
	})
}

// FuzzDepth holds the scan that guards the TOML decoder to the depth of what the decoder makes.
func FuzzDepth(f *testing.F) {
	for _, depth := range []int{maxDepth - 1, maxDepth + 2} {
		f.Add("a = " + strings.Repeat("[", depth) + `"]", '[', """]"""", # ]` + "\n" + strings.Repeat("]", depth))
		f.Add("[[a]]\n[a.'b.c']\n" + strings.Repeat("k . ", depth-4) + `"\"" = { x = 1979-05-27 07:32:00 }`)
	}
	f.Fuzz(func(t *testing.T, text string) {
		plain, err := plainText("f", []byte(text))
		excess := locate(plain).excess
		if err != nil || len(text) > 1000 || strings.HasPrefix(excess, "a key") {
			return
		}
		refused := excess != ""
		if top, err := parseTOML("f", plain, nil); err == nil && refused != (depthOf(top) > maxDepth) {
			t.Errorf("the depth is %d, and refused is %t", depthOf(top), refused)
		}
	})
}

func depthOf(n node) (depth int) {
	var children []node
	switch value := n.value.(type) {
	case map[string]any:
		for key := range value {
			children = append(children, n.get(key))
		}
	case []any, []map[string]any:
		children = n.list()
	}
	for _, child := range children {
		depth = max(depth, 1+depthOf(child))
	}
	return depth
}
