package summary

import (
	"fmt"
	"go/token"
	"math"
	"slices"
	"strings"
)

// maxExcluded bounds the values that a Range lists as excluded.
const maxExcluded = 64

// A Range is what is known of a value: an interval less some points. Nil,
// false and the empty string are 0, and true is 1. Ranges are immutable.
type Range struct {
	Lo, Hi int64
	Not    []int64 // sorted, and strictly between Lo and Hi
}

// The ranges of the two truth values.
var (
	False = Exactly(0)
	True  = Exactly(1)
)

// Any returns the range that holds every value.
func Any() Range { return Range{Lo: math.MinInt64, Hi: math.MaxInt64} }

// Exactly returns the range that holds only n.
func Exactly(n int64) Range { return Range{Lo: n, Hi: n} }

// AtLeast returns the range of n and all that is greater.
func AtLeast(n int64) Range { return Range{Lo: n, Hi: math.MaxInt64} }

var notZero = []int64{0}

// NonZero returns the range that lacks only 0.
func NonZero() Range { return Range{Lo: math.MinInt64, Hi: math.MaxInt64, Not: notZero} }

// Satisfying returns the values x for which "x op n" is true.
func Satisfying(op token.Token, n int64) Range {
	r := Any()
	switch {
	case op == token.EQL:
		return Exactly(n)
	case op == token.NEQ:
		r.Not = []int64{n}
		return r.trimmed()
	case op == token.LSS && n == math.MinInt64, op == token.GTR && n == math.MaxInt64:
		return Range{Lo: 1}
	case op == token.LSS:
		r.Hi = n - 1
	case op == token.LEQ:
		r.Hi = n
	case op == token.GTR:
		r.Lo = n + 1
	case op == token.GEQ:
		r.Lo = n
	}
	return r
}

// IsEmpty reports whether r holds no value.
func (r Range) IsEmpty() bool { return r.Lo > r.Hi }

// IsAny reports whether r holds every value.
func (r Range) IsAny() bool {
	return r.Lo == math.MinInt64 && r.Hi == math.MaxInt64 && len(r.Not) == 0
}

// IsZero reports whether r holds only 0.
func (r Range) IsZero() bool { return r.Lo == 0 && r.Hi == 0 }

// Has reports whether r holds n.
func (r Range) Has(n int64) bool { return r.Lo <= n && n <= r.Hi && !slices.Contains(r.Not, n) }

// Equal reports whether r and o are the same range.
func (r Range) Equal(o Range) bool {
	return r.Lo == o.Lo && r.Hi == o.Hi && slices.Equal(r.Not, o.Not)
}

// Meet returns the values that are in both r and o. If r already leaves out very many points, those of o stay in.
func (r Range) Meet(o Range) Range {
	m := Range{Lo: max(r.Lo, o.Lo), Hi: min(r.Hi, o.Hi), Not: r.Not}
	switch {
	case len(r.Not) == 0:
		m.Not = o.Not
	case len(o.Not) > 0 && len(r.Not) < maxExcluded:
		m.Not = slices.Concat(r.Not, o.Not)
		slices.Sort(m.Not)
		m.Not = slices.Compact(m.Not)
	}
	return m.trimmed()
}

// Join returns a range that holds the values of both r and o. It keeps 0 out
// when both do.
func (r Range) Join(o Range) Range {
	j := Range{Lo: min(r.Lo, o.Lo), Hi: max(r.Hi, o.Hi)}
	for _, n := range slices.Concat(r.Not, o.Not, notZero) {
		if !r.Has(n) && !o.Has(n) {
			j.Not = append(j.Not, n)
		}
	}
	slices.Sort(j.Not)
	j.Not = slices.Compact(j.Not)
	return j.trimmed()
}

// Truth reduces r to whether it holds 0.
func (r Range) Truth() Range {
	switch {
	case r.IsZero():
		return r
	case r.Has(0):
		return Any()
	}
	return NonZero()
}

// String prints a range as "any", "3", "1..", "..5", "1..5", "not 0" or "1..5 not 2,3". Unequal ranges print differently.
func (r Range) String() string {
	var words []string
	switch {
	case r.IsAny():
		return "any"
	case r.Lo == r.Hi:
		words = append(words, fmt.Sprint(r.Lo))
	case r.Lo != math.MinInt64 && r.Hi != math.MaxInt64:
		words = append(words, fmt.Sprintf("%d..%d", r.Lo, r.Hi))
	case r.Lo != math.MinInt64:
		words = append(words, fmt.Sprintf("%d..", r.Lo))
	case r.Hi != math.MaxInt64:
		words = append(words, fmt.Sprintf("..%d", r.Hi))
	}
	if len(r.Not) > 0 {
		words = append(words, "not "+joined(r.Not, ","))
	}
	return strings.Join(words, " ")
}

// trimmed moves the bounds past the excluded points that they touch, and drops the points outside them.
func (r Range) trimmed() Range {
	for len(r.Not) > 0 && r.Not[0] <= r.Lo && !r.IsEmpty() {
		if r.Not[0] == r.Lo {
			if r.Lo == r.Hi {
				return Range{Lo: 1}
			}
			r.Lo++
		}
		r.Not = r.Not[1:]
	}
	for len(r.Not) > 0 && r.Not[len(r.Not)-1] >= r.Hi && !r.IsEmpty() {
		if r.Not[len(r.Not)-1] == r.Hi {
			r.Hi--
		}
		r.Not = r.Not[:len(r.Not)-1]
	}
	if len(r.Not) == 0 {
		r.Not = nil
	}
	return r
}
