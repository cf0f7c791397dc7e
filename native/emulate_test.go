//go:build (darwin || linux) && (amd64 || arm64)

package native_test

import (
	"errors"
	"testing"

	"github.com/pairlint/pairlint/native"
)

func TestEmulate(t *testing.T) {
	table := newTable(t)
	measure := func(args []uintptr) uintptr { return uintptr(len(native.GoString(args[0]))) + args[1] }
	f, err := table.Emulate("measure", measure, "i:si", 0)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := f.Call(native.String("four"), native.Int(-6)); got.Int() != -2 || err != nil {
		t.Errorf("got %d, %v; want -2", got.Int(), err)
	}
	if _, err := f.Call(native.Int(1), native.Int(1)); !errors.Is(err, native.ErrSignature) {
		t.Errorf("an integer for a string: %v", err)
	}
	if entries := table.Entries(); len(entries) != 0 {
		t.Errorf("the table lists %v", entries)
	}
	if _, err := table.Emulate("cos", measure, "d:d", 0); !errors.Is(err, native.ErrSignature) {
		t.Errorf("floats: %v", err)
	}
	if _, err := table.Emulate("nothing", nil, "v:", 0); err == nil {
		t.Error("a nil function was accepted")
	}

	mustClose(t, table)
	if _, err := f.Call(native.String(""), native.Int(0)); !errors.Is(err, native.ErrClosed) {
		t.Errorf("Call after Close: %v", err)
	}
	if _, err := new(native.Table).Emulate("measure", measure, "i:si", 0); !errors.Is(err, native.ErrClosed) {
		t.Errorf("Emulate on a closed table: %v", err)
	}
}
