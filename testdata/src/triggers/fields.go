package triggers

import "sync"

// A Frame has a field that anyone can set.
type Frame struct{ Size int }

func (f *Frame) check() {
	if f.Size < 0 {
		panic("negative size")
	}
}

func (f *Frame) encode() { f.check() }

type hook struct{ Done func() }

// A Framer keeps frames of its own.
type Framer struct {
	mu      sync.Mutex
	pending *Frame
	hook    hook
	Options struct{ OnFlush func() }
}

// Wrong: the caller's frame decides.
func (w *Framer) Write(f *Frame) {
	w.mu.Lock() // want panic-leak
	f.encode()
	w.mu.Unlock()
}

// Wrong: so does a frame that is built from an argument.
func (w *Framer) Pad(size int) {
	w.mu.Lock() // want panic-leak
	(&Frame{Size: size}).encode()
	w.mu.Unlock()
}

// Right: an exported field under an unexported one is private state.
func (w *Framer) Retransmit() {
	w.mu.Lock()
	w.pending.encode()
	w.mu.Unlock()
}

func (w *Framer) finish() { w.hook.Done() }

// Right: no caller can set a field of an unexported type.
func (w *Framer) Finish() {
	w.mu.Lock()
	w.finish()
	w.mu.Unlock()
}

func (w *Framer) flush() { w.Options.OnFlush() }

// Wrong: a struct with no name of its own is as public as the field that has it.
func (w *Framer) Flush() {
	w.mu.Lock() // want panic-leak
	w.flush()
	w.mu.Unlock()
}
