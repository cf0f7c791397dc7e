package handle

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"
)

// A Record describes a live handle. It is a copy, and does not hold the handle.
type Record struct {
	Kind      string    // what it is, such as "Ref[*os.File]"
	Stack     []uintptr // where it was acquired, for [runtime.CallersFrames]
	Collected bool      // its holder was garbage collected, so nothing can release it
}

// String gives the kind, and then the stack with two lines a frame.
func (r Record) String() string {
	var b strings.Builder
	b.WriteString(r.Kind)
	if r.Collected {
		b.WriteString(" (garbage collected)")
	}
	b.WriteString(", acquired at")
	frames := runtime.CallersFrames(r.Stack)
	for more := len(r.Stack) > 0; more; {
		var f runtime.Frame
		f, more = frames.Next()
		fmt.Fprintf(&b, "\n%s\n\t%s:%d", f.Function, f.File, f.Line)
	}
	return b.String()
}

// An entry is the ledger's side of a [Ticket]. It must not lead to the ticket,
// which would then never be collected.
type entry struct {
	serial    uint64
	kind      string
	stack     []uintptr
	labels    unsafe.Pointer // of the acquiring goroutine
	collected atomic.Bool
}

func (e *entry) record() Record {
	return Record{Kind: e.kind, Stack: slices.Clone(e.stack), Collected: e.collected.Load()}
}

var ownPrefix = reflect.TypeFor[Record]().PkgPath() + "."

// ownFrames counts the frames of this package at the top of a stack.
func ownFrames(stack []uintptr) int {
	frames := runtime.CallersFrames(stack)
	for i := range stack {
		if f, _ := frames.Next(); !strings.HasPrefix(f.Function, ownPrefix) {
			return i
		}
	}
	return 0
}
