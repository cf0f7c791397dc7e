package user

import (
	"io"
	"os"

	"github.com/pairlint/pairlint/handle"
	"github.com/pairlint/pairlint/native"
)

func LostRef(f *os.File, early bool) error {
	r := handle.New(f, (*os.File).Close) // want leak
	if early {
		return nil
	}
	return r.Close()
}

func LostClone(r *handle.Ref[int]) (int, error) {
	clone, err := r.Clone() // want leak
	if err != nil {
		return 0, err
	}
	return clone.Get()
}

func LostUpgrade(w handle.Weak[int]) bool {
	_, err := w.Upgrade() // want leak
	return err == nil
}

func LostAdopted(h uintptr, retain, release *native.Func) error {
	r := handle.Adopt(h, retain.Retain, release.Release) // want leak
	return r.Use(func(uintptr) error { return nil })
}

func LostAfterDowngrade() (handle.Weak[int], error) {
	r := handle.New(1, nil) // want leak
	return r.Downgrade()
}

func LostAfterBorrow() (handle.Checked[int], error) {
	r := handle.New(1, nil) // want leak
	return r.Borrow()
}

func LostOriginal() (*handle.Ref[int], error) {
	r := handle.New(1, nil) // want leak
	return r.Clone()
}

func LostOnPanic(visit func()) error {
	r := handle.New(1, nil) // want panic-leak
	visit()
	return r.Close()
}

func ScopeNeverClosed(path string) error {
	var s handle.Scope
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	s.Add(f) // want leak
	return nil
}

func ScopeNotClosedOnError(release handle.Releaser, h uintptr, step io.Reader) (*handle.Scope, error) {
	var s handle.Scope
	s.AddRaw(release, h) // want leak
	if _, err := step.Read(nil); err != nil {
		return nil, err
	}
	return s.Move(), nil
}

func LostMove(c io.Closer) (err error) {
	var s handle.Scope
	defer s.CloseInto(&err)
	s.Add(c)
	s.Move() // want leak
	return nil
}

func NotAddedToTheScope() (err error) {
	var s handle.Scope
	defer s.CloseInto(&err)
	table, err := native.NewTable() // want leak
	if err != nil {
		return err
	}
	_, err = table.Addr()
	return err
}

func GetAfterClose() (int, error) {
	r := handle.New(1, nil)
	r.Close()
	return r.Get() // want use-after-release
}

func LookupAfterClose(key native.Key) error {
	table, err := native.NewTable()
	if err != nil {
		return err
	}
	table.Close()
	_, err = table.Lookup(key) // want use-after-release
	return err
}

func LostLibrary(table *native.Table) (*native.Func, error) {
	lib, err := native.Open("libm.so.6") // want leak
	if err != nil {
		return nil, err
	}
	return table.Load(lib, "cos", "d:d", 0)
}

func LostTable(lib *native.Library) (*native.Table, error) {
	table, err := native.NewTable() // want leak
	if err != nil {
		return nil, err
	}
	if _, err := table.Load(lib, "cos", "d:d", 0); err != nil {
		return nil, err
	}
	return table, nil
}

func LostTicket() {
	handle.Enter("socket") // want leak
}

func ScopeFilledByAHelper(path string) error {
	var s handle.Scope
	_, err := openInto(&s, path) // want leak
	return err
}

func ScopeNotDeferred(c io.Closer, visit func()) error {
	var s handle.Scope
	s.Add(c) // want panic-leak
	visit()
	return s.Close()
}
