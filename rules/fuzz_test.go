package rules

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestWithoutMajor(t *testing.T) {
	for path, want := range map[string]string{
		"a.org/m/v2": "a.org/m", "a.org/m/v18/sub": "a.org/m/sub", "gopkg.in/yaml.v3": "gopkg.in/yaml", "gopkg.in/u/p.v1/sub": "gopkg.in/u/p/sub",
		"math/rand/v2": "math/rand/v2", "k8s.io/api/core/v1": "k8s.io/api/core/v1", "a.org/vet": "a.org/vet",
	} {
		if got := withoutMajor(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func FuzzSelector(f *testing.F) {
	for _, seed := range []string{"result", "result-1.Body", "*arg0.ptr", "recv", "none", "arg", "*recv", "arg1-"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := parseSelector(text); err == nil {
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
		if n, err := parseName(text); err == nil && n.match(n.bind("X")) == nil {
			t.Errorf("%q does not match itself", text)
		}
	})
}

func FuzzPattern(f *testing.F) {
	f.Add("New", "", "NewMatList")
	f.Add("*a*", "_b*b", "xay_bb")
	f.Fuzz(func(t *testing.T, before, after, s string) {
		if !regexp.MustCompile(`^[\w*]{0,12} [\w*]{0,12} \w{0,24}$`).MatchString(before + " " + after + " " + s) {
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
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse("f", []byte(text))
		if err == nil {
			if _, err := c.For(nil, nil); err != nil {
				t.Error(err)
			}
		} else if fault, ok := errors.AsType[*Error](err); !ok || fault.Line > strings.Count(text, "\n")+1 {
			t.Errorf("the fault is not in the file: %v", err)
		}
	})
}
