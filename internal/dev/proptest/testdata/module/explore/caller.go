package explore

import (
	"example.com/sample/helper"
	"example.com/sample/ledger"
	"example.com/sample/res"
)

// Blob returns an argument that the caller keeps alive.
func Blob() *res.Blob { return &res.Blob{ID: ledger.Borrow()} }

// Mutex returns an argument that is not locked.
func Mutex() *res.Mutex { return &res.Mutex{ID: ledger.NewLock()} }

// Table returns an argument that is not locked.
func Table() *helper.Table { return &helper.Table{Mu: *Mutex()} }

// TakeError notes a function's result.
func TakeError(err error) {
	if err != nil {
		ledger.Note('e', 0)
	}
}

// TakeHandle takes over a function's result.
func TakeHandle(h *res.Handle, err error) {
	TakeError(err)
	if h != nil {
		ledger.Return(h.ID, err != nil)
	}
}

// TakeBlob takes over a function's result.
func TakeBlob(b *res.Blob, err error) {
	TakeError(err)
	if b != nil {
		ledger.Return(b.ID, err != nil)
	}
}

// TakeOwner takes over a function's result.
func TakeOwner(o *helper.Owner, err error) {
	TakeError(err)
	if o != nil {
		TakeHandle(o.A, err)
		TakeHandle(o.B, err)
	}
}

// TakeList takes over a function's result.
func TakeList(list []*res.Handle, err error) {
	TakeError(err)
	for _, h := range list {
		TakeHandle(h, err)
	}
}
