package summary

import (
	"cmp"

	"github.com/pairlint/pairlint/rules"
)

// A ReleaseKind says how a [Release] is named.
type ReleaseKind uint8

// The kinds of release.
const (
	ByFunction ReleaseKind = iota + 1 // by the function's full name
	ByMethod                          // by the name of a method of the handle, whatever its type
	ByPair                            // by the name of a pair: any release of it
	ByCall                            // calling the handle
	ByTaking                          // giving it to a new owner that the rules name
)

// A Release is a way to release a value. A function does not know to which pair an input
// belongs, so its summary names what it calls, and each caller asks whether that counts.
// The zero Release is none.
type Release struct {
	Kind ReleaseKind
	Name string
}

// The releases that have no name.
var (
	Call = Release{Kind: ByCall}
	Take = Release{Kind: ByTaking}
	// AnyMethod is for asking whether a method that is called on a value is called on the handle.
	AnyMethod = Release{Kind: ByMethod}
)

// CallText is how [Call] is printed.
const CallText = "()"

// Method returns the release by the method of that name.
func Method(name string) Release { return Release{ByMethod, name} }

// PairKey returns the release that stands for any of pair's.
func PairKey(pair *rules.Pair) Release { return Release{ByPair, pair.Name} }

// IsZero reports whether r is no release.
func (r Release) IsZero() bool { return r.Kind == 0 }

// Compare orders releases.
func (r Release) Compare(o Release) int {
	return cmp.Or(cmp.Compare(r.Kind, o.Kind), cmp.Compare(r.Name, o.Name))
}

// String returns the name after a sign for the kind, such as ".Close".
func (r Release) String() string {
	return [...]string{ByMethod: ".", ByPair: "=", ByCall: CallText, ByTaking: "takes"}[r.Kind] + r.Name
}
