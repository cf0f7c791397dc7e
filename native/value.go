package native

import (
	"math"
	"strings"
	"unsafe"
)

// A Value is the result of a call, cut to its declared width. It is a plain value,
// and owns nothing: what C returns belongs to whomever the C function says.
// Its methods convert between integers and floats as Go does.
type Value struct {
	bits  uint64
	float bool // bits hold a float64
}

// Int returns a signed result.
func (v Value) Int() int64 { return int64(v.Uint()) }

// Uint returns an unsigned result.
func (v Value) Uint() uint64 {
	if v.float {
		return uint64(int64(v.Float()))
	}
	return v.bits
}

// Float returns a float or double result.
func (v Value) Float() float64 {
	if v.float {
		return math.Float64frombits(v.bits)
	}
	return float64(int64(v.bits))
}

// Bool reports whether the result is not zero.
func (v Value) Bool() bool { return v.Float() != 0 }

// Raw returns an opaque pointer or handle.
func (v Value) Raw() uintptr { return uintptr(v.Uint()) }

// Pointer returns a result that points to C memory.
func (v Value) Pointer() unsafe.Pointer { return pointerTo(v.Raw()) }

// GoString copies the NUL-terminated string at the C address addr, which stays
// its owner's. The string at address zero is empty.
func GoString(addr uintptr) string {
	if addr == 0 {
		return ""
	}
	start, n := pointerTo(addr), 0
	for *(*byte)(unsafe.Add(start, n)) != 0 {
		n++
	}
	return strings.Clone(unsafe.String((*byte)(start), n))
}

// pointerTo converts an address in C memory, which the collector neither moves nor frees.
func pointerTo(addr uintptr) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&addr)) }
