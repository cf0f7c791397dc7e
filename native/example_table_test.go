//go:build linux && (amd64 || arm64)

package native_test

import (
	"fmt"

	"github.com/pairlint/pairlint/handle"
	"github.com/pairlint/pairlint/native"
)

// One callable, frexp, lists a signature for each width of float.
func ExampleTable_Lookup() {
	run := func() (err error) {
		var s handle.Scope
		defer s.CloseInto(&err)
		libm, err := native.Open("libm.so.6")
		if err != nil {
			return err
		}
		s.Add(libm)
		frexp, err := native.NewTable()
		if err != nil {
			return err
		}
		s.Add(frexp)
		for symbol, sig := range map[string]native.Signature{"frexp": "d:d&i", "frexpf": "f:f&i"} {
			if _, err := frexp.Load(libm, symbol, sig, 0); err != nil {
				return err
			}
		}

		key, err := native.NewKey("f:f&i", 0, native.MayBlock)
		if err != nil {
			return err
		}
		f, err := frexp.Lookup(key)
		if err != nil {
			return err
		}
		var exponent int32
		fraction, err := f.Call(native.Float(8), native.Out(&exponent))
		fmt.Println(f.Name(), fraction.Float(), exponent)
		return err
	}
	fmt.Println(run())
	// Output:
	// frexpf 0.5 4
	// <nil>
}
