package native

import "fmt"

// Flags describe an entry. They are a plain value.
type Flags uint64

const (
	// LockedThread marks a function that relies on state of the OS thread which
	// other calls set. Its caller must hold [runtime.LockOSThread] across them,
	// and must not call the next or stop of an earlier [iter.Pull] meanwhile.
	LockedThread Flags = 1 << (9 + iota)
	// MayBlock marks a function that can wait, for callers that must not.
	MayBlock
	// Status marks a function whose integer result is zero on success.
	// [Func.Call] turns any other result into a [StatusError].
	Status

	// User is the lowest of 24 bits, User<<0 to User<<23, that are the program's own.
	User Flags = 1 << 32
)

// Version is the version of the layout that native.h describes. It is the top
// byte of every entry's flags in C memory, and every lookup compares it.
const Version = 1

const (
	interned       Flags = 1 << 8 // the key is the address of the signature
	currentVersion Flags = Version << 56
	alwaysCompared Flags = 0xff<<56 | interned
	settable       Flags = LockedThread | MayBlock | Status | (User<<24 - User)
)

func (f Flags) check() error {
	if reserved := f &^ settable; reserved != 0 {
		return fmt.Errorf("%w: bits %#x are reserved", ErrFlags, uint64(reserved))
	}
	return nil
}
