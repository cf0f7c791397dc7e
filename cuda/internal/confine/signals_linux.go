//go:build amd64 || arm64

package confine

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/pairlint/pairlint/cuda/internal/api"
)

// handlerSetters are libc's functions that set a signal's handler. In strict C, signal
// compiles to __sysv_signal.
var handlerSetters = []string{"signal", "__sysv_signal", "sigaction"}

// patching keeps one goroutine from protecting a page that another is about to write.
var patching sync.Mutex

// KeepSignals stops the loaded library that has the function from setting signal handlers,
// for the life of the process. It can be repeated, and is safe for concurrent use.
//
// It points the library's own imports of the handlerSetters at a function that does nothing,
// in memory, as the loader would for a preloaded library. Saving and restoring the handlers
// around a first, empty compile would leave tens of milliseconds in which a signal is fatal,
// and would undo a signal.Ignore or signal.Notify that fell between the two.
func KeepSignals(function uintptr) error {
	lib, err := objectAt(function)
	if err != nil {
		return err
	}
	patching.Lock()
	defer patching.Unlock()
	for name, slot := range lib.imports() {
		if !slices.Contains(handlerSetters, name) {
			continue
		}
		if err := lib.store(slot, returnZero); err != nil {
			return fmt.Errorf("replacing its import of %s: %w", name, err)
		}
	}
	return nil
}

// store writes a word that the loader has written before.
func (o *object) store(slot, value uintptr) error {
	word := api.At[uintptr](slot)
	if !o.protected(slot) {
		atomic.StoreUintptr(word, value)
		return nil
	}
	page := api.Bytes(pageOf(slot), syscall.Getpagesize())
	if err := syscall.Mprotect(page, syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		return err
	}
	atomic.StoreUintptr(word, value)
	return syscall.Mprotect(page, syscall.PROT_READ)
}
