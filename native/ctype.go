package native

import (
	"math"
	"reflect"
)

// A ctype is the type of a parameter or result.
type ctype struct {
	text   string // as the signature spells it
	letter byte   // the first of text
	elem   byte   // the letter that a Go pointer's element must have, or 0 for any
	spare  uint8  // how many high bits of a register it leaves unused
	min    int64  // with max, the range of an integer type
	max    uint64 // zero unless it is an integer type
	goType reflect.Type
}

var letters = map[byte]ctype{
	'?': {spare: 56, goType: reflect.TypeFor[uint8]()},
	'b': {spare: 56, goType: reflect.TypeFor[int8](), min: math.MinInt8, max: math.MaxInt8},
	'h': {spare: 48, goType: reflect.TypeFor[int16](), min: math.MinInt16, max: math.MaxInt16},
	'i': {spare: 32, goType: reflect.TypeFor[int32](), min: math.MinInt32, max: math.MaxInt32},
	'q': {goType: reflect.TypeFor[int64](), min: math.MinInt64, max: math.MaxInt64},
	'B': {spare: 56, goType: reflect.TypeFor[uint8](), max: math.MaxUint8},
	'H': {spare: 48, goType: reflect.TypeFor[uint16](), max: math.MaxUint16},
	'I': {spare: 32, goType: reflect.TypeFor[uint32](), max: math.MaxUint32},
	'Q': {goType: reflect.TypeFor[uint64](), max: math.MaxUint64},
	'f': {goType: reflect.TypeFor[float32]()},
	'd': {goType: reflect.TypeFor[float64]()},
	'p': {goType: reflect.TypeFor[uintptr]()},
	's': {goType: reflect.TypeFor[uintptr](), elem: 'B'},
}

// kindLetters gives the letter of a Go pointer's element. Addresses count as Q,
// since size_t, uintptr_t and opaque handles are all held in a uintptr.
var kindLetters = [reflect.UnsafePointer + 1]byte{
	reflect.Bool: '?', reflect.Float32: 'f', reflect.Float64: 'd',
	reflect.Int8: 'b', reflect.Int16: 'h', reflect.Int32: 'i', reflect.Int64: 'q', reflect.Int: 'q',
	reflect.Uint8: 'B', reflect.Uint16: 'H', reflect.Uint32: 'I', reflect.Uint64: 'Q', reflect.Uint: 'Q',
	reflect.Uintptr: 'Q', reflect.Pointer: 'Q', reflect.UnsafePointer: 'Q',
}

func letterOf[T any]() byte { return kindLetters[reflect.TypeFor[T]().Kind()] }

func (t *ctype) integer() bool { return t.max != 0 }
func (t *ctype) float() bool   { return t.letter == 'f' || t.letter == 'd' }
func (t *ctype) pointer() bool { return t.letter == 'p' || t.letter == '&' || t.letter == 's' }

// pointsTo reports whether a Go pointer whose element has the given letter fits t.
func (t *ctype) pointsTo(elem byte) bool { return t.letter == 'p' || t.elem != 0 && t.elem == elem }

// value reads a result of type t. C leaves the unused bits of a register undefined.
func (t *ctype) value(register uint64) Value {
	switch {
	case t.letter == 'v':
		register = 0
	case t.min < 0:
		register = uint64(int64(register<<t.spare) >> t.spare)
	default:
		register = register << t.spare >> t.spare
	}
	return Value{bits: register, float: t.float()}
}
