// Package native calls C functions without cgo, through tables that C code can
// read too.
//
// A [Table] lists function pointers by [Signature] and [Flags]. [Table.Load] adds
// a symbol of a [Library], [Table.Lookup] finds an entry by [Key], and [Func.Call]
// checks its arguments against the signature and calls it. Calls with integers
// and pointers allocate nothing. C code reaches the same entries through [Header].
//
// The package works on Linux, macOS and Windows, for amd64 and arm64. Elsewhere it
// builds, and its constructors fail with [errors.ErrUnsupported].
//
// A shared library does not record its functions' types, so the signature that an
// entry is added with is trusted, as a C prototype is.
package native

import (
	_ "embed"
	"errors"
	"fmt"

	"github.com/pairlint/pairlint/handle"
)

// Header is the text of native.h, with which C code looks up and calls entries.
//
//go:embed native.h
var Header string

var (
	// ErrClosed is the error of using a Library, a Table or a Table's Func after Close.
	ErrClosed = handle.ErrClosed
	// ErrNotFound is the error of a lookup that matches no entry, and of a missing symbol.
	ErrNotFound = errors.New("native: not found")
	// ErrSignature is the error of a malformed signature, and of arguments that do not fit one.
	ErrSignature = errors.New("native: wrong signature")
	// ErrFlags is the error of flags that are reserved or do not fit the signature.
	ErrFlags = errors.New("native: wrong flags")
)

// A StatusError is the result of an entry with the [Status] flag, when it is not zero.
type StatusError struct {
	Func string
	Code int64
}

// Error names the function and its status.
func (e *StatusError) Error() string { return fmt.Sprintf("%s returned status %d", e.Func, e.Code) }
