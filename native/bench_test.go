//go:build cgo && (darwin || linux) && (amd64 || arm64)

package native_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ebitengine/purego"

	"github.com/pairlint/pairlint/internal/dev/sidebyside"
	"github.com/pairlint/pairlint/native"
	"github.com/pairlint/pairlint/native/internal/cgopeer"
)

func BenchmarkCall(b *testing.B) {
	entry, err := newTable(b).Add("sum", cgopeer.SumAddr(), "q:iq&q", 0)
	if err != nil {
		b.Fatal(err)
	}
	var registered func(int32, int64, *int64) int64
	purego.RegisterFunc(&registered, cgopeer.SumAddr())
	c := new(int64(3))
	sidebyside.Compare(b, 2000,
		sidebyside.Contender{Name: "table", Run: func(n int) {
			for i := range int64(n) {
				if v, err := entry.Call(native.Int(1), native.Int(i), native.Ptr(c)); err != nil || v.Int() != i+4 {
					b.Fatal(v, err)
				}
			}
		}},
		sidebyside.Contender{Name: "RegisterFunc", Run: func(n int) {
			for i := range int64(n) {
				if v := registered(1, i, c); v != i+4 {
					b.Fatal(v)
				}
			}
		}},
		sidebyside.Contender{Name: "cgo", Run: func(n int) {
			for i := range int64(n) {
				if v := cgopeer.Sum(1, i, c); v != i+4 {
					b.Fatal(v)
				}
			}
		}},
	)
}

// BenchmarkLookup asks for the last entry, the worst case for a table.
func BenchmarkLookup(b *testing.B) {
	for _, size := range []int{1, 4, 8, 32} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			table, byText := newTable(b), map[string]*native.Func{}
			var last *native.Func
			for i := range size {
				sig := "q:" + strings.Repeat("p", i/8) + "bhiqBHIQ"[i%8:][:1]
				var err error
				if last, err = table.Add("sum", cgopeer.SumAddr(), native.Signature(sig), 0); err != nil {
					b.Fatal(err)
				}
				byText[sig] = last
			}
			key, text := newKey(b, last.Signature(), 0, native.MayBlock), string(last.Signature())
			sidebyside.Compare(b, 50000,
				sidebyside.Contender{Name: "table", Run: func(n int) {
					for range n {
						if f, _ := table.Lookup(key); f != last {
							b.Fatal(f)
						}
					}
				}},
				sidebyside.Contender{Name: "map", Run: func(n int) {
					for range n {
						if f := byText[text]; f != last {
							b.Fatal(f)
						}
					}
				}},
			)
		})
	}
}
