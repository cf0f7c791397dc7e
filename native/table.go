package native

import (
	"sync/atomic"
	"unsafe"

	"github.com/pairlint/pairlint/handle"
)

// A Table is a growing list of C functions: the signatures of one callable, or the
// symbols of one binding. It owns its C memory, and keeps the libraries of its
// entries loaded. It is safe for concurrent use, and can grow while Go and C read it.
// The zero Table is closed.
type Table struct {
	memory *handle.Ref[*tableMemory]
	// rows repeats the entries in Go memory, so that a lookup need not hold off
	// Close. It is nil once the table is closed.
	rows atomic.Pointer[[]row]
}

type row struct {
	key   uint64
	flags Flags
	fn    *Func
}

// NewTable returns an empty table, which the caller owns.
//
//pairlint:acquire
func NewTable() (*Table, error) {
	header, err := allocate(unsafe.Sizeof(cTable{}))
	if err != nil {
		return nil, err
	}
	m := &tableMemory{header: (*cTable)(header), libraries: map[uintptr]bool{}}
	t := &Table{memory: handle.New(m, (*tableMemory).release)}
	t.rows.Store(new([]row))
	return t, nil
}

// Add appends the C function at addr, and returns its entry, which t owns. The
// function must stay loaded until t is closed. The name is for messages.
func (t *Table) Add(name string, addr uintptr, sig Signature, flags Flags) (*Func, error) {
	return t.add(name, addr, sig, flags, nil)
}

// Load appends a function of lib, and returns its entry, which t owns. The caller
// still owns lib, and may close it: t keeps it loaded. A missing symbol is [ErrNotFound].
func (t *Table) Load(lib *Library, symbol string, sig Signature, flags Flags) (*Func, error) {
	addr, err := lib.Symbol(symbol)
	if err != nil {
		return nil, err
	}
	return t.add(symbol, addr, sig, flags, lib)
}

func (t *Table) add(name string, addr uintptr, sig Signature, flags Flags, lib *Library) (*Func, error) {
	f, err := newFunc(name, addr, sig, flags)
	if err != nil {
		return nil, err
	}
	key, form, err := sig.encode()
	if err != nil {
		return nil, err
	}
	f.table = t.memory
	err = t.memory.Use(func(m *tableMemory) error {
		m.mu.Lock()
		defer m.mu.Unlock()
		old := t.rows.Load()
		if old == nil {
			return ErrClosed
		}
		if lib != nil {
			if err := m.keep(lib.loaded); err != nil {
				return err
			}
		}
		if err := m.publish(cEntry{key: key, flags: flags | form, fn: uint64(addr)}); err != nil {
			return err
		}
		rows := append(*old, row{key, flags | form, f})
		if !t.rows.CompareAndSwap(old, &rows) {
			return ErrClosed
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Lookup returns the first entry that matches key, which t owns. It fails with
// [ErrNotFound] or [ErrClosed].
func (t *Table) Lookup(key Key) (*Func, error) {
	rows := t.rows.Load()
	if rows == nil {
		return nil, ErrClosed
	}
	for _, r := range *rows {
		if r.key == key.word && r.flags&key.mask == key.flags {
			return r.fn, nil
		}
	}
	return nil, ErrNotFound
}

// Entries returns a new slice of t's entries, oldest first. A closed table has none.
func (t *Table) Entries() []*Func {
	var entries []*Func
	if rows := t.rows.Load(); rows != nil {
		for _, r := range *rows {
			entries = append(entries, r.fn)
		}
	}
	return entries
}

// Addr lends the table to C, as the const pl_table * of [Header]. C must have
// finished with it, and with the functions that it found there, before Close.
func (t *Table) Addr() (addr uintptr, err error) {
	err = t.memory.Use(func(m *tableMemory) error {
		addr = uintptr(unsafe.Pointer(m.header))
		return nil
	})
	return addr, err
}

// Close frees the table and lets go of its libraries. It does not wait for calls
// from Go that are in progress: the last of them does that work when it returns.
// Later calls of Close return nil, and t may be nil.
//
//pairlint:release repeat
func (t *Table) Close() error {
	if t == nil {
		return nil
	}
	t.rows.Store(nil)
	return t.memory.Close()
}
