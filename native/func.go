package native

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/pairlint/pairlint/handle"
)

// A Func is an entry of a [Table], which owns it. It is safe for concurrent use
// if the C function is, and its calls fail with [ErrClosed] once the table is closed.
type Func struct {
	prototype
	addr      uintptr
	flags     Flags
	reflected *reflected                   // nil if all travels in integer registers and whole stack slots
	emulated  func(args []uintptr) uintptr // nil unless it is written in Go
	table     *handle.Ref[*tableMemory]
	name      string
	signature Signature
}

// declare returns a Func that has nothing to call yet.
func declare(name string, sig Signature, flags Flags) (*Func, error) {
	p, err := sig.parse()
	if err != nil {
		return nil, err
	}
	if err := flags.check(); err != nil {
		return nil, err
	}
	if flags&Status != 0 && !p.result.integer() {
		return nil, fmt.Errorf("%w: Status needs an integer result, and %q has none", ErrFlags, sig)
	}
	return &Func{prototype: p, flags: flags, name: name, signature: sig}, nil
}

func newFunc(name string, addr uintptr, sig Signature, flags Flags) (*Func, error) {
	f, err := declare(name, sig, flags)
	if err != nil {
		return nil, err
	}
	if addr == 0 {
		return nil, errors.New("native: the function pointer is NULL")
	}
	f.addr = addr
	if f.needsReflection() {
		f.reflected = newReflected(addr, f.prototype)
	}
	return f, nil
}

// Name returns the name that f was added with.
func (f *Func) Name() string { return f.name }

// Signature returns the signature that f was added with.
func (f *Func) Signature() Signature { return f.signature }

// Flags returns the flags that f was added with.
func (f *Func) Flags() Flags { return f.flags }

// Addr lends the C function pointer until the table is closed. An emulated Func has none.
func (f *Func) Addr() uintptr { return f.addr }

var errNilFunc = errors.New("native: call of a nil Func")

// Call calls the C function, which borrows the arguments. If they do not fit the
// signature, it fails with [ErrSignature] instead. With the [Status] flag, a
// result other than zero comes with a [StatusError].
//
// Call allocates nothing unless it fails or the signature has a float by value.
func (f *Func) Call(args ...Arg) (Value, error) {
	if f == nil {
		return Value{}, errNilFunc
	}
	var result Value
	err := f.table.Use(func(*tableMemory) error {
		if len(args) != len(f.params) {
			return fmt.Errorf("%w: %s (%s) takes %d arguments, not %d", ErrSignature, f.name, f.signature, len(f.params), len(args))
		}
		fr := frames.Get().(*frame)
		hasOuts, misfit := fr.fill(f.params, args)
		if misfit >= 0 {
			fr.recycle()
			return fmt.Errorf("%w: argument %d of %s (%s) is %s, which does not fit %s",
				ErrSignature, misfit, f.name, f.signature, args[misfit].describe(), f.params[misfit].text)
		}
		switch words := fr.words[:len(args)]; {
		case f.emulated != nil:
			result = f.result.value(uint64(f.emulated(words)))
		case f.reflected != nil:
			result = f.result.value(f.reflected.call(words))
		default:
			result = f.result.value(uint64(callWords(f.addr, words)))
		}
		runtime.KeepAlive(args) // The frame has their pointers only as integers.
		if hasOuts {
			fr.copyOut(args)
		}
		fr.recycle()
		if f.flags&Status != 0 && result.bits != 0 {
			return &StatusError{Func: f.name, Code: result.Int()}
		}
		return nil
	})
	return result, err
}

// Release calls f with h alone, and so gives h up. It makes an entry such as
// fclose a [handle.Releaser], and f.Release a release for [handle.New].
func (f *Func) Release(h uintptr) error {
	_, err := f.Call(Raw(h))
	return err
}

// Retain calls f with h alone; the caller owns the count that this adds. It makes
// f.Retain a retain for [handle.Adopt].
func (f *Func) Retain(h uintptr) error {
	_, err := f.Call(Raw(h))
	return err
}
