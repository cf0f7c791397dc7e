package handle

import (
	"io"
	"reflect"
	"runtime"
)

// A Ticket is one handle's place in the ledger. [Ref] and [Scope] keep their own;
// any other owner type can keep one in a field. A Ticket that becomes unreachable
// before its End is reported as lost. It is safe for concurrent use.
type Ticket struct {
	entry   *entry
	cleanup runtime.Cleanup
}

// Enter lists a handle of the given kind in the ledger, with the caller's stack.
// The caller owns the Ticket, which is nil if the ledger is off.
//
//pairlint:acquire
func Enter(kind string) *Ticket {
	if !tracking() {
		return nil
	}
	return enter(kind)
}

func enter(kind string) *Ticket {
	var stack [32]uintptr
	n := runtime.Callers(1, stack[:])
	own := ownFrames(stack[:n])
	e := &entry{kind: kind, stack: stack[own:n], labels: goroutineLabels()}
	e.add()
	profile.Add(e, 1+own)
	t := &Ticket{entry: e}
	t.cleanup = runtime.AddCleanup(t, (*entry).lose, e)
	return t
}

// End takes the handle off the ledger. It may be repeated, and t may be nil.
//
//pairlint:release repeat
func (t *Ticket) End() {
	if t != nil {
		t.end()
	}
}

func (t *Ticket) end() {
	t.cleanup.Stop()
	t.entry.remove()
	runtime.KeepAlive(t) // Stop only works while t is reachable.
}

func typeName(c io.Closer) string { return reflect.TypeOf(c).String() }
