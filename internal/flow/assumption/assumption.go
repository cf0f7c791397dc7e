package assumption

import (
	"iter"
	"strings"
)

// A Set has a bit for each assumption. Each constant is the set of one.
type Set uint32

// The assumptions, in the order of [Set.Rows].
const (
	NewOwner Set = 1 << iota
	FieldReleased
	CalleeReleases
	HolderReleases
	RunsLater
	EveryElement
	SameHandle
	CallerReleases
	EndedElsewhere
	HoldsNothing
	StateDecides

	ErrorIsSet
	StatusIsSuccess
	LookupSucceeds
	NoHiddenWrite
	CheckHolds

	LooksLikeAcquire
	OnlyBorrows
)

// The groups.
const (
	Ending     = ErrorIsSet - NewOwner          // they end an obligation
	Closing    = LooksLikeAcquire - ErrorIsSet  // they close a branch
	Suspecting = LooksLikeAcquire | OnlyBorrows // they lead to a finding
	All        = Ending | Closing | Suspecting
)

// A Row describes an assumption to users.
type Row struct {
	Name   string
	Reason string // what is taken for granted
}

var table = [...]Row{
	{"new-owner", "what is sent, or stored in a global or out of sight, is released there"},
	{"field-released", "a field that some function releases or gives out is always released"},
	{"callee-releases", "a release on some paths of a callee happens on this one"},
	{"holder-releases", "a method that is shaped like a release releases all inside"},
	{"runs-later", "a goroutine, hook or finalizer that can release it does"},
	{"every-element", "a loop that releases one element releases all"},
	{"same-handle", "two paths with like names lead to one handle"},
	{"caller-releases", "returning with it held, or beside an error, is meant"},
	{"ended-elsewhere", "a count or slot is given back by other code"},
	{"holds-nothing", "it ends with its parent, is only lent, or is meant to last"},
	{"state-decides", "an owner that skips or replaces a field because of its own state has nothing live in it"},

	{"error-is-set", "an error that is returned untested beside zero results is not nil"},
	{"status-is-success", "what is made of a successful status says success"},
	{"lookup-succeeds", "asking for the handle, or for its Close, gives true"},
	{"no-hidden-write", "a call that cannot be resolved changes only what it is given"},
	{"check-holds", "a panic guards an invariant"},

	{"looks-like-acquire", "a name or a type shows an acquire"},
	{"only-borrows", "a callee that is out of sight does not take it"},
}

// Rows yields the assumptions of s.
func (s Set) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for i, row := range table {
			if s&(1<<i) != 0 && !yield(row) {
				return
			}
		}
	}
}

// Excuses reports whether s has a guess without which there might be a leak.
func (s Set) Excuses() bool { return s&(Ending|Closing) != 0 }

// String returns the names, with spaces between them.
func (s Set) String() string {
	var names []string
	for row := range s.Rows() {
		names = append(names, row.Name)
	}
	return strings.Join(names, " ")
}
