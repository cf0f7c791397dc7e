package native

import (
	"bytes"
	"sync"
	"unsafe"
)

// A frame holds all that C sees of one call. It is on the heap, since a stack can
// move between taking an address as an integer and C's use of it.
type frame struct {
	words [MaxParams]uintptr
	outs  [MaxParams]uint64
	text  []byte // the String arguments, each ended by NUL
}

var frames = sync.Pool{New: func() any { return new(frame) }}

// maxPooledText keeps one long string from staying in the pool.
const maxPooledText = 64 << 10

func (a *Arg) hasNUL() bool { return bytes.IndexByte(a.bytes(), 0) >= 0 }

// fill lays out args, and says whether any is an Out. It returns the index of the
// first that does not fit its parameter, or -1.
func (fr *frame) fill(params []ctype, args []Arg) (hasOuts bool, misfit int) {
	fr.text = fr.text[:0]
	for i := range args {
		a, t := &args[i], &params[i]
		word, fits := uintptr(a.word), false
		switch a.kind {
		case argNatural:
			fits = a.word <= t.max && t.integer()
		case argNegative:
			fits = int64(a.word) >= t.min
		case argBool:
			fits = t.letter == '?'
		case argFloat:
			fits = t.float()
		case argRaw:
			fits = t.pointer() || a.word <= t.max && t.integer()
		case argPointer:
			word, fits = uintptr(a.ptr), t.pointsTo(a.elem)
		case argOut:
			word, fits = 0, t.letter != 's' && t.pointsTo(a.elem)
			if a.ptr != nil {
				word, hasOuts = uintptr(unsafe.Pointer(&fr.outs[i])), true
				copy(fr.out(i), a.bytes())
			}
		case argString:
			word, fits = uintptr(len(fr.text)), (t.letter == 's' || t.letter == 'p') && !a.hasNUL()
			fr.text = append(append(fr.text, a.bytes()...), 0)
		}
		if !fits {
			return false, i
		}
		fr.words[i] = word
	}
	if len(fr.text) > 0 {
		// Only now has the text stopped moving, so offsets can become addresses.
		for i := range args {
			if args[i].kind == argString {
				fr.words[i] += uintptr(unsafe.Pointer(&fr.text[0]))
			}
		}
	}
	return hasOuts, -1
}

func (fr *frame) out(i int) []byte { return (*[8]byte)(unsafe.Pointer(&fr.outs[i]))[:] }

func (fr *frame) copyOut(args []Arg) {
	for i := range args {
		if a := &args[i]; a.kind == argOut && a.ptr != nil {
			copy(a.bytes(), fr.out(i))
		}
	}
}

func (fr *frame) recycle() {
	if cap(fr.text) > maxPooledText {
		fr.text = nil
	}
	frames.Put(fr)
}
