package native

import (
	"structs"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/pairlint/pairlint/handle"
)

// cEntry is pl_entry of native.h.
type cEntry struct {
	_     structs.HostLayout
	key   uint64
	flags Flags
	fn    uint64
}

// cTable is pl_table of native.h. Go writes entries before count and C reads count
// before entries, so the array that C sees has at least count entries.
type cTable struct {
	_       structs.HostLayout
	count   atomic.Uint64
	entries atomic.Uintptr
}

// tableMemory is what a table keeps until it is closed and its last call has returned.
type tableMemory struct {
	header *cTable

	mu        sync.Mutex
	entries   []cEntry         // the newest array, in C memory
	arrays    []unsafe.Pointer // every array, since C may still read an old one
	libraries map[uintptr]bool
	owned     handle.Scope // a Ref of each library
}

// publish appends e for C readers. A full array is replaced by a copy of twice the size.
func (m *tableMemory) publish(e cEntry) error {
	if len(m.entries) == cap(m.entries) {
		capacity := max(4, 2*cap(m.entries))
		array, err := allocate(uintptr(capacity) * unsafe.Sizeof(e))
		if err != nil {
			return err
		}
		m.arrays = append(m.arrays, array)
		m.entries = append(unsafe.Slice((*cEntry)(array), capacity)[:0], m.entries...)
		m.header.entries.Store(uintptr(array))
	}
	m.entries = append(m.entries, e)
	m.header.count.Store(uint64(len(m.entries)))
	return nil
}

// keep keeps a library loaded for as long as m lives.
func (m *tableMemory) keep(lib *handle.Ref[loadedLibrary]) error {
	loaded, err := lib.Get()
	if err != nil || m.libraries[uintptr(loaded)] {
		return err
	}
	clone, err := lib.Clone()
	if err != nil {
		return err
	}
	m.owned.Add(clone)
	m.libraries[uintptr(loaded)] = true
	return nil
}

func (m *tableMemory) release() error {
	for _, array := range m.arrays {
		free(array)
	}
	free(unsafe.Pointer(m.header))
	m.header, m.entries, m.arrays = nil, nil, nil
	return m.owned.Close()
}
