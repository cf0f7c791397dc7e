package native_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/native"
)

func TestSignatureGrammar(t *testing.T) {
	longest := native.Signature("v:" + strings.Repeat("&i", native.MaxParams))
	for _, sig := range []native.Signature{"v:", "i:d&f", "&&s:?bBhHiIqQfdps&p", longest} {
		if err := sig.Check(); err != nil {
			t.Error(err)
		}
	}
	for sig, want := range map[native.Signature]string{
		"": "result:parameters", "ii": "result:parameters", ":i": "result:parameters",
		"ii:": "more than one result", "i:s...": "variadic", "i:{ii}": "structs by value", "{ii}:": "structs by value",
		"i:v": "only a result", "&v:": "write p", "i:&": "needs a type", "l:": "width of long",
		"i:i i": `unknown type " "`, "i:i:": `unknown type ":"`, "i:\x00": "unknown type", longest + "i": "more than 32",
	} {
		if err := sig.Check(); !errors.Is(err, native.ErrSignature) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", sig, err, want)
		}
	}
}
