//go:build (darwin || linux) && (amd64 || arm64)

package native_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ebitengine/purego"

	"github.com/pairlint/pairlint/native"
)

func TestIntegers(t *testing.T) {
	b := bind(t, "calls.c")
	k := int32(-11)
	got := b.call("weigh", "q:bBhHiIqQbh&i", native.Int(-128), native.Int(255), native.Int(-3), native.Int(65535), native.Int(-5),
		native.Int(math.MaxUint32), native.Int(-1<<40), native.Int(8), native.Int(-9), native.Int(-10), native.Ptr(&k))
	if want := int64(-128 + 2*255 - 9 + 4*65535 - 25 + 6*math.MaxUint32 - 7<<40 + 64 - 81 - 100 - 121); got.Int() != want {
		t.Errorf("weigh = %d, want %d", got.Int(), want)
	}
	if b.call("negate", "?:?", native.Bool(true)).Bool() || !b.call("negate", "?:?", native.Bool(false)).Bool() {
		t.Error("negate is wrong")
	}
}

func TestResultsAreCutToTheirWidth(t *testing.T) {
	b := bind(t, "calls.c")
	const register = 0x1234_5678_ffff_ff00
	for sig, want := range map[native.Signature]int64{
		"v:Q": 0, "?:Q": 0, "b:Q": 0, "B:Q": 0, "h:Q": -256, "H:Q": 0xff00, "i:Q": -256, "I:Q": 0xffff_ff00, "q:Q": register, "p:Q": register,
	} {
		if got := b.call("echo", sig, native.Int(register)).Int(); got != want {
			t.Errorf("%s: got %#x, want %#x", sig, got, want)
		}
	}
}

func TestFloats(t *testing.T) {
	b := bind(t, "calls.c")
	var half float32
	if got := b.call("halve", "i:d&f", native.Float(5), native.Out(&half)).Int(); got != -7 || half != 2.5 {
		t.Errorf("halve = %d, %v", got, half)
	}
	if got := b.call("scale", "f:fi", native.Float(1.5), native.Int(-3)).Float(); got != -4.5 {
		t.Errorf("scale = %v", got)
	}
	if got := b.call("third", "d:").Float(); got != 1.0/3 {
		t.Errorf("third = %v", got)
	}
	var kept float64
	if b.call("keep", "v:f&d", native.Float(0.1), native.Ptr(&kept)); kept != float64(float32(0.1)) {
		t.Errorf("keep stored %v", kept)
	}

	var args []native.Arg
	var want float64
	for i, letter := range "bfqdHfididid" + "hdidbf&d" {
		v := float64(i + 1)
		switch letter {
		case 'f', 'd':
			v += 0.25
			args = append(args, native.Float(v))
		case '&':
			args = append(args, native.Ptr(&v))
		case 'H':
			args = append(args, native.Int(int(v)))
		default:
			v = -v
			args = append(args, native.Int(int(v)))
		}
		want += float64(i+1) * v
	}
	if got := b.call("mixed", "d:bfqdHfidididhdidbf&dd", args...).Float(); got != want {
		t.Errorf("mixed = %v, want %v", got, want)
	}
}

func TestPointersAndStrings(t *testing.T) {
	b := bind(t, "calls.c")
	small, real, addr := [2]int8{-2, 55}, 1.5, uintptr(16)
	b.call("bump", "v:&b&d&p&i", native.Out(&small[0]), native.Out(&real), native.Out(&addr), native.Out[int32](nil))
	if small != [2]int8{-1, 55} || real != 3 || addr != 24 {
		t.Errorf("bump left %v, %v, %v", small, real, addr)
	}
	out := make([]int32, 4)
	b.call("squares", "v:&iQ", native.Slice(out), native.Int(len(out)))
	if !slices.Equal(out, []int32{0, 1, 4, 9}) {
		t.Errorf("squares left %v", out)
	}
	if got := b.call("echo", "p:p", native.Slice([]byte{})).Raw(); got != 0 {
		t.Errorf("an empty slice is %#x", got)
	}
	if got := b.call("lengths", "Q:sss", native.String("abc"), native.String(strings.Repeat("x", 100000)), native.String("")).Uint(); got != 100000_000003 {
		t.Errorf("lengths = %d", got)
	}
	if v := b.call("greeting", "s:"); native.GoString(v.Raw()) != "hello" || *(*byte)(v.Pointer()) != 'h' {
		t.Errorf("greeting = %q", native.GoString(v.Raw()))
	}
}

//go:noinline
func growStack(depth int) byte {
	var pad [1024]byte
	if depth > 0 {
		pad[depth] = growStack(depth - 1)
	}
	return pad[depth/2]
}

func TestWritesSurviveAMovingStack(t *testing.T) {
	store := bind(t, "calls.c").load("store_after", "v:p&q&q", 0)
	callback := purego.NewCallback(func() { growStack(500) })
	done := make(chan struct{})
	go func() { // A new goroutine has a small stack.
		defer close(done)
		var a, b int64
		if _, err := store.Call(native.Raw(callback), native.Out(&a), native.Ptr(&b)); err != nil || a != 1 || b != 2 {
			t.Errorf("got %d, %d, %v", a, b, err)
		}
	}()
	<-done
}

func TestWrongArgumentsAreRefused(t *testing.T) {
	b := bind(t, "calls.c")
	for _, c := range []struct {
		sig  native.Signature
		args []native.Arg
		want string
	}{
		{"Q:Q", nil, "takes 1 arguments, not 0"},
		{"Q:Q", make([]native.Arg, 100), "not 100"},
		{"Q:Q", []native.Arg{{}}, "the zero Arg"},
		{"Q:Q", []native.Arg{native.Int(-1)}, "the integer -1, which does not fit Q"},
		{"Q:q", []native.Arg{native.Int(uint64(1 << 63))}, "does not fit q"},
		{"Q:b", []native.Arg{native.Int(128)}, "128"},
		{"Q:b", []native.Arg{native.Int(-129)}, "-129"},
		{"Q:i", []native.Arg{native.Raw(1 << 40)}, "raw handle"},
		{"Q:p", []native.Arg{native.Int(0)}, "does not fit p"},
		{"Q:d", []native.Arg{native.Int(1)}, "does not fit d"},
		{"Q:i", []native.Arg{native.Float(1)}, "a float"},
		{"Q:i", []native.Arg{native.Bool(true)}, "a bool"},
		{"Q:Q", []native.Arg{native.Ptr(new(struct{}))}, "composite"},
		{"Q:&q", []native.Arg{native.Ptr(new(int32))}, "&i, which does not fit &q"},
		{"Q:&f", []native.Arg{native.Out(new(float64))}, "&d, which does not fit &f"},
		{"Q:&i", []native.Arg{native.String("x")}, "a string"},
		{"Q:s", []native.Arg{native.String("a\x00b")}, "contains NUL"},
	} {
		_, err := b.load("echo", c.sig, 0).Call(c.args...)
		if !errors.Is(err, native.ErrSignature) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.sig, err, c.want)
		}
	}
	if n := b.call("call_count", "i:").Int(); n != 0 {
		t.Errorf("C was called %d times", n)
	}
	if _, err := (*native.Func)(nil).Call(); err == nil {
		t.Error("a nil Func was called")
	}
}

func TestStatus(t *testing.T) {
	f := bind(t, "calls.c").load("status", "i:i", native.Status)
	if err := errors.Join(f.Retain(0), f.Release(0)); err != nil {
		t.Error(err)
	}
	v, err := f.Call(native.Int(-3))
	if status, ok := errors.AsType[*native.StatusError](err); !ok || *status != (native.StatusError{Func: "status", Code: -3}) || v.Int() != -3 {
		t.Errorf("got %d, %v", v.Int(), err)
	}
}
