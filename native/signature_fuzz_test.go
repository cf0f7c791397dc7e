package native_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/native"
)

func FuzzSignature(f *testing.F) {
	const ctype = `&*[?bhiqBHIQfdps]`
	grammar := regexp.MustCompile(fmt.Sprintf(`^(v|%s):(%[1]s){0,%d}$`, ctype, native.MaxParams))
	f.Add("i:d&f", "i:d&d")
	f.Add("v:iiiiii", "v:iiiiiii")
	f.Add("&&s:?bBhHiIqQfdps&p", "&v:...")
	f.Add("v:"+strings.Repeat("i", native.MaxParams), "v:"+strings.Repeat("i", native.MaxParams+1))
	f.Fuzz(func(t *testing.T, a, b string) {
		for _, text := range []string{a, b} {
			if err := native.Signature(text).Check(); (err == nil) != grammar.MatchString(text) || err != nil && !errors.Is(err, native.ErrSignature) {
				t.Errorf("%q: got %v", text, err)
			}
		}
		keyA, errA := native.NewKey(native.Signature(a), 0, 0)
		keyB, errB := native.NewKey(native.Signature(b), 0, 0)
		if errA == nil && errB == nil && (keyA == keyB) != (a == b) {
			t.Errorf("%q has the key %v, and %q has %v", a, keyA, b, keyB)
		}
	})
}
