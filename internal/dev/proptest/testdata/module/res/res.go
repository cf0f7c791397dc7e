// Package res holds the pairs that the rules name. Releasing nil is harmless.
package res

import (
	"example.com/sample/ledger"
	"example.com/sample/oracle"
)

// Failure is the only error.
type Failure struct{}

func (Failure) Error() string { return "failure" }

// Step may fail.
func Step() error {
	if oracle.Choose() {
		return Failure{}
	}
	return nil
}

// A Handle must be freed once.
type Handle struct{ ID ledger.ID }

// Get always acquires.
func Get() *Handle { return &Handle{ledger.Acquire()} }

// Find acquires or returns nil.
func Find() *Handle {
	if oracle.Choose() {
		return nil
	}
	return &Handle{ledger.Acquire()}
}

// Open acquires or fails.
func Open() (*Handle, error) {
	if oracle.Choose() {
		return nil, Failure{}
	}
	return &Handle{ledger.Acquire()}, nil
}

// Use borrows h.
func (h *Handle) Use() {
	if h != nil {
		ledger.Use(h.ID)
	}
}

// Free releases h.
func (h *Handle) Free() {
	if h != nil {
		ledger.Release(h.ID)
	}
}

// A Blob is reference-counted.
type Blob struct{ ID ledger.ID }

// NewBlob always acquires.
func NewBlob() *Blob { return &Blob{ledger.Acquire()} }

// LoadBlob acquires or fails.
func LoadBlob() (*Blob, error) {
	if oracle.Choose() {
		return nil, Failure{}
	}
	return &Blob{ledger.Acquire()}, nil
}

// Use borrows b.
func (b *Blob) Use() {
	if b != nil {
		ledger.Use(b.ID)
	}
}

// Retain adds a count.
func (b *Blob) Retain() {
	if b == nil {
		ledger.Undecided = "retain of nil"
		return
	}
	ledger.Retain(b.ID)
}

// TryRetain adds a count if it returns true.
func (b *Blob) TryRetain() bool {
	if oracle.Choose() {
		return false
	}
	if b == nil {
		ledger.Undecided = "retain of nil"
		return true
	}
	ledger.Retain(b.ID)
	return true
}

// Release drops a count.
func (b *Blob) Release() {
	if b != nil {
		ledger.Release(b.ID)
	}
}

// A Mutex is a lock that never blocks.
type Mutex struct{ ID ledger.ID }

// Lock takes m.
func (m *Mutex) Lock() { ledger.Lock(m.ID, true) }

// TryLock takes m if it returns true.
func (m *Mutex) TryLock() bool {
	taken := oracle.Choose()
	ledger.Lock(m.ID, taken)
	return taken
}

// Unlock releases m.
func (m *Mutex) Unlock() { ledger.Release(m.ID) }
