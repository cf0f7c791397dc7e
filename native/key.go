package native

import (
	"encoding/binary"
	"fmt"
	"sync"
	"unsafe"
)

// A Key is a prepared lookup, good for every table. It is a plain value. The zero
// Key matches nothing.
type Key struct {
	word        uint64
	flags, mask Flags
}

// NewKey prepares a lookup of the entries with signature sig whose flags, under
// mask, are want. A mask of zero accepts any flags; a mask of [MayBlock] with a
// want of zero accepts only entries that do not block. It is safe for concurrent use.
func NewKey(sig Signature, want, mask Flags) (Key, error) {
	if err := sig.Check(); err != nil {
		return Key{}, err
	}
	if err := mask.check(); err != nil {
		return Key{}, err
	}
	if outside := want &^ mask; outside != 0 {
		return Key{}, fmt.Errorf("%w: the wanted bits %#x are not in the mask", ErrFlags, uint64(outside))
	}
	word, form, err := sig.encode()
	if err != nil {
		return Key{}, err
	}
	return Key{word, want | form, mask | alwaysCompared}, nil
}

// encode returns the key of a valid signature, and the flags that go with it.
func (s Signature) encode() (uint64, Flags, error) {
	var short [8]byte
	if copy(short[:], s) == len(s) {
		return binary.LittleEndian.Uint64(short[:]), currentVersion, nil
	}
	text, err := intern(s)
	return uint64(uintptr(text)), currentVersion | interned, err
}

// internTable has one C string for each long signature. None is ever freed, so a
// key stays good in Go and in C whichever tables are closed.
var internTable = struct {
	sync.Mutex
	texts map[Signature]unsafe.Pointer
}{texts: map[Signature]unsafe.Pointer{}}

func intern(s Signature) (unsafe.Pointer, error) {
	internTable.Lock()
	defer internTable.Unlock()
	if text, ok := internTable.texts[s]; ok {
		return text, nil
	}
	text, err := allocate(uintptr(len(s)) + 1)
	if err != nil {
		return nil, err
	}
	copy(unsafe.Slice((*byte)(text), len(s)), s)
	internTable.texts[s] = text
	return text, nil
}
