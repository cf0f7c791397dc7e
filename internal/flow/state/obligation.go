package state

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// maxCount bounds the count that is followed, so that a loop which retains comes to an end.
// Past it a leak is undecided.
const maxCount = 16

// An Obligation is the state of the one handle that a run follows. For an
// input of the function, the count starts at 1, the caller's.
type Obligation struct {
	Handle    *term.Term      // its identity; nil before the acquire
	Name      string          // the field or global that it is in, which names a lock
	Lock      model.LockID    // the same, as the package's record of locks names it
	Field     *summary.Step   // the last step on the way to it, or nil
	Companion *term.Term      // what a function handle ends, as a cancel function does its context
	Owner     *term.Term      // what the release must name too
	At        ssa.Instruction // the acquire, as the function that owes the release sees it; nil for an input
	Variant   int             // which case of the acquire was taken
	Count     int             // the releases that are owed

	Failed     bool   // the acquire did not succeed
	Vague      bool   // some step may have concerned another handle, so misuse is not reported
	ByMethod   bool   // a method of its own releases it
	Loose      bool   // whatever it is part of holds it too, as an object does its reference count
	Escaped    bool   // something out of sight has it
	Global     bool   // that may be a package-level variable
	Taken      bool   // it was released by giving it to a new owner
	Reacquired bool   // the count has been 0, and the rest belongs to a later acquire; for an input, it has been acquired
	Dropped    bool   // a callee that releases it on other paths did not
	Found      bool   // a call has yielded it out of a container
	Delegated  bool   // a goroutine was started, or a value sent, since the acquire
	Unknown    string // if not empty, why a leak would not be certain
	UnseenIn   string // if not empty, a callee that was given it, and whose summary is cut short
	Element    Element
	Used       bool // a call has been given it; noted only for a local pair, and for a companion

	// Parents are the values with which it ends, and Needs those without which it is of no use, each with its own parents.
	Parents, Needs []*term.Term
	Orphaned       bool // one of those has ended

	// Replaced is the store that has taken it out of its owner's field, and Others says that something else was released.
	Replaced ssa.Instruction
	Others   bool

	// Clones of a state share these lists: clip one before appending to it.
	Loans  []Loan
	Joined []ssa.Instruction // later acquires that added to the count

	Released ssa.Instruction // the latest release, or nil
}

// A Loan is a call that cannot be resolved and was given the handle.
type Loan struct {
	Call   ssa.Instruction
	Failed bool // it returned an error, or false
	// IsByRule says that a rule has it as may-take, so that a release after it shows nothing of the other paths.
	IsByRule bool
}

// Element says how the handle was got out of a slice, array or map. An element at an index that is
// not known is taken to be the handle, which is right for one turn of a loop that visits them all.
type Element struct {
	Picked bool // an element has been taken for it, and no loop has shown that each is visited
	Later  bool // another element can come before it
	// Sweep is the loop that picked it, if that goes through all the elements unless it is left early.
	Sweep *ir.Sweep
	// Pending says that it was released in that loop, which can yet be left early.
	Pending bool
	// Skipped says that the loop was left early, and so that it is one of those which were not released.
	Skipped bool
}

// Follows reports whether something can still go wrong with the handle:
// a release is owed or may be again, or a misuse would be reported.
func (o *Obligation) Follows() bool {
	if o.Handle == nil {
		return false
	}
	return o.Count > 0 || !o.Vague || o.Element.Pending
}

// Hash is equal for obligations that may be merged. It leaves out most of what
// only words a report, and nearly all once the handle is not followed.
func (o *Obligation) Hash() uint64 {
	if o.Handle == nil {
		return 0
	}
	if !o.Follows() {
		return 1 + hash.Bit(o.Failed) + uint64(-o.Count)<<1 + hash.Bit(o.Escaped)<<4 + hash.Bit(o.Global)<<5
	}
	h := uint64(o.Variant)<<16 | uint64(o.Count+maxCount)<<9 | 1<<8
	h |= hash.Bit(o.Failed) | hash.Bit(o.Vague)<<1 | hash.Bit(o.Escaped)<<2 | hash.Bit(o.Global)<<3
	h |= hash.Bit(o.Taken)<<4 | hash.Bit(o.Reacquired)<<5 | hash.Bit(o.Delegated)<<6 | hash.Bit(o.Unknown != "")<<7
	h |= hash.Bit(o.Dropped)<<15 | hash.Bit(o.Found)<<32
	h |= hash.Bit(o.UnseenIn != "")<<33 | hash.Bit(o.Element.Pending)<<34 | hash.Bit(o.Element.Skipped)<<35
	h |= hash.Bit(o.Used)<<36 | hash.Bit(o.Orphaned)<<37 | hash.Bit(o.Replaced != nil)<<38 | hash.Bit(o.Others)<<39
	if o.At != nil {
		h = hash.Mix(h, uint64(o.At.Pos()))
	}
	if n := len(o.Loans); n > 0 && o.Count > 0 && o.At == nil {
		h = hash.Mix(h, 1) // a summary says only that an input is lent
	} else if n > 0 && o.Count > 0 {
		h = hash.Mix(h, uint64(o.Loans[n-1].Call.Pos())<<1|hash.Bit(o.Loans[n-1].Failed))
	}
	if o.Handle.Depth <= summary.MaxDepth { // a walk down a structure would make ever more shapes
		h = hash.Mix(h, o.Handle.Shape)
	}
	return h
}

// AddCount adds one to the count. At its bound it makes the obligation undecided instead.
func (o *Obligation) AddCount() {
	if o.Count == maxCount {
		o.Vague, o.Unknown = true, "its count depends on a loop"
		return
	}
	o.Count++
}

// MarkEscaped notes that something out of sight has the handle, and may release it at any time.
func (o *Obligation) MarkEscaped(global bool) {
	o.Vague, o.Escaped, o.Global = true, true, o.Global || global
}
