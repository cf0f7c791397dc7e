package rules

import (
	"go/token"
	"go/types"
)

// A Level says where a path can unwind. Each level includes the lower ones.
type Level uint8

// The panic levels.
const (
	None Level = iota
	Visible
	Dynamic
	All
)

// A Kind says how the acquires and releases of a pair combine.
type Kind uint8

// The kinds of pair.
const (
	Resource Kind = iota // one acquire, one release
	Refcount             // every acquire or retain needs a release of its own
	Lock                 // the handle exists already and is named by its access path
)

// Owed says which paths owe the release.
type Owed uint8

// The values of a pair's "owed" key.
const (
	Always    Owed = iota // every path that does not end the process
	OnSuccess             // paths that report no error, main.main's return included: the release completes the output
	IfPaired              // every path, but only in a function that releases the handle on another
	Never                 // no path: the handle ends with its parent, and only misuse is reported
	OnFailure             // paths that report an error: on the others the handle may be meant to last
	ByOwner               // no path of the function that acquires it: only a method that ends a field in which it is kept
)

// A Pair is one kind of handle, with the functions that acquire and release it.
// The pairs that a {x} pattern stands for are distinct Pairs. Within a [Set],
// equal names mean the same pointer.
type Pair struct {
	Name    string
	Kind    Kind
	Owed    Owed
	Builtin bool // from an embedded pack
	// Inferred says that no rule names it: it was found in the code.
	Inferred bool
	evidence []string // two entries for each acquire and retain: its name, and why it is one

	// Releases holds the names of the release functions as a rule spells them,
	// with {x} filled in. The fittest to advise come first, and else they are in the order of the rules.
	Releases []string
	releases map[string]releaseTraits
	// ByCall says that the handle is a function, and calling it is the release.
	ByCall bool
	// Repeat says that releasing again is harmless.
	Repeat bool
	// unrepeatable holds the acquires for whose sake alone Repeat is false.
	unrepeatable []name
	// Shared says that one release undoes every acquire on the handle.
	Shared bool
	// Exclusive says that whoever holds the lock blocks by taking it again, for this pair or another that is exclusive.
	Exclusive bool
	// Local says that only a function which keeps the handle to itself owes it.
	Local bool
	// Drains says that the function which comes beside the handle releases it when its last result is false.
	Drains bool
	// InPlace says that some acquire marks or fills a value that it is given
	// (a receiver or argument) and does not yield a new one.
	InPlace bool
	// Uses, if not nil, lists the only methods that need a live handle.
	Uses []string
	// Carrier, if not empty, is a type such as context.Context. A result of that
	// type beside the handle carries it, and a [Func.Unwraps] gets it out again.
	Carrier string
}

// A Root is the part of a call where a [Selector] starts.
type Root uint8

// The roots of a selector.
const (
	NoValue Root = iota // a global state
	Result
	Recv
	Arg
)

// A Selector names a value of a call. In an [Op] or [Func] that came from
// [Set.Lookup], Index is in range and counts from the start.
type Selector struct {
	Root   Root
	Index  int      // of the result or argument; the receiver is not an argument
	Deref  bool     // *argN
	Fields []string // selected last, through pointers where needed
}

// A Cond compares a value of a call, after it has returned, with a constant.
// Nil and false are 0, and true is 1.
type Cond struct {
	Of    Selector
	Op    token.Token // EQL, NEQ, LSS, LEQ, GTR or GEQ
	Value int64
}

// A Role is what a function does for a pair.
type Role uint8

// The roles.
const (
	Acquire Role = iota
	Retain
	Release
	Borrow
)

// An Op is one thing that a call does to a handle, with the defaults filled in.
type Op struct {
	Role  Role
	Pair  *Pair
	Value Selector
	// OK is the condition under which the operation took place; nil is always.
	// That a yielded pointer is not nil goes without saying.
	OK *Cond
	// Owner, if not nil, must be the same value in the acquire and the release.
	Owner *Selector
	// Count, if not nil, is the argument that says how many counts move.
	Count *Selector
	// Parents are the values with any of which an acquire's handle ends.
	Parents []Selector
	// Needs are the values without which it is of no use, though it is still owed.
	Needs []Selector
	// Effect is what a release does besides.
	Effect Effect
}

// A Func holds what a [[func]] rule says of a function.
type Func struct {
	Takes   []Selector // it becomes the owner of these
	TakesOK *Cond      // but only if this holds; nil is always
	// MayTake are values of which it may or may not become the owner: neither a release afterwards nor the lack of one is a fault.
	MayTake []Selector
	Borrows []Selector // it neither keeps nor releases these
	// BorrowsAll says that it borrows its receiver and every argument.
	BorrowsAll bool

	// Finalizer, if not nil, is a function that is called some time later with
	// Finalized as its argument.
	Finalizer, Finalized *Selector

	// Unwraps, if not nil, is the carrier whose handle is the first result.
	Unwraps *Selector
	// Derives, if not nil, is the value with which the first result ends.
	Derives *Selector
	// Stops, if not nil, is a handle, or a part of one, that the caller means to be done with. So an if-paired release is owed.
	Stops *Selector
	// Reads, if not nil, is a sink of which it yields what has been written so far.
	Reads *Selector
	// Idle, if not nil, says when neither the call nor an acquire that is given its first result has anything to release.
	Idle *ArgumentIs

	Panics Panics
	// Exits says that it ends the process, and Goexits the goroutine.
	Exits, Goexits bool
	// FailsTest says that it fails or skips the running test.
	FailsTest bool
	// Failure says that its error, where it is returned untested, is not nil.
	Failure bool
	// Container says that the interface value it yields is one that the program
	// stored, so that asserting its type is not a visible panic.
	Container bool
	// Waits says that it waits for other goroutines, and may give up its caller's lock meanwhile.
	Waits bool
}

// Panics says whether a function panics by contract.
type Panics uint8

// The values of a func rule's "panics" key.
const (
	PanicsUnstated   Panics = iota
	PanicsNever             // false
	PanicsMaybe             // true
	PanicsAlways            // "always"
	PanicsOnVariable        // "unless-constant": unless its arguments are constants
)

// A Callee describes a called function for [Set.Lookup].
type Callee struct {
	// C is the name of a C function, without "C.". It is empty for Go.
	C string
	// Func is the Go function or method, possibly of an interface.
	Func *types.Func
	// Outer lists the types that the method was promoted through at this call,
	// if any, as pointers where the receiver is addressable.
	Outer []types.Type
	// Sig is the signature. For C it has no errno result, and no result for void.
	Sig *types.Signature
}

// A Match is all that the rules say of one function.
type Match struct {
	Ops  []Op
	Func *Func // nil if no [[func]] rule matches
}
