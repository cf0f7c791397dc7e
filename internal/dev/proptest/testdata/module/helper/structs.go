package helper

import "example.com/sample/res"

// A Box holds handles and has no way to release them.
type Box struct{ A, B *res.Handle }

// An Owner holds handles until it is closed.
type Owner struct{ A, B *res.Handle }

// NewOwner acquires both fields, or fails holding neither.
func NewOwner() (*Owner, error) {
	a := res.Get()
	b, err := res.Open()
	if err != nil {
		a.Free()
		return nil, err
	}
	return &Owner{A: a, B: b}, nil
}

// Close releases both fields.
func (o *Owner) Close() {
	o.A.Free()
	o.B.Free()
}

// A Table has a lock in a field.
type Table struct{ Mu res.Mutex }

// Enter returns holding the lock unless it fails.
func (t *Table) Enter() error {
	if err := res.Step(); err != nil {
		return err
	}
	t.Mu.Lock()
	return nil
}

// Leave releases the lock.
func (t *Table) Leave() { t.Mu.Unlock() }
