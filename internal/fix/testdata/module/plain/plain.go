// Package plain has leaks with safe fixes.
package plain

import "example.com/m/res"

func EarlyReturn() error {
	h, err := res.Open() // opened here
	if err != nil {
		return err
	}
	if err := h.Read(); err != nil {
		return err
	}

	h.Close()
	return nil
}

func CloseErrorIsUsed() error {
	h, err := res.Open()
	if err != nil {
		return err
	}
	if err := h.Read(); err != nil {
		return err
	}
	return h.Close()
}

func Constructor(setup func() error) (*res.Handle, error) {
	releaseH := "taken"
	h, err := res.Open()
	if err != nil {
		return nil, err
	}
	if err := setup(); err != nil || releaseH == "" {
		h.Close()
		return nil, err
	}
	return h, nil
}

func ErrIsNilInPanic(setup func() error) (_ *res.Handle, err error) {
	h := res.Get()
	defer func() {
		if err != nil {
			h.Close()
		}
	}()
	if err = setup(); err != nil {
		return nil, err
	}
	return h, nil
}

func Loop(skip []bool) {
	for _, s := range skip {
		h := res.Get()
		if s {
			continue
		}
		h.Close()
	}
}

func LoopThatPanics(visits []func() bool) {
	for _, visit := range visits {
		h := res.Get()
		if visit() {
			h.Close()
			continue
		}
		h.Read()
		h.Close()
	}
}

func LateDefer(err error) {
	h := res.Get()
	if err != nil {
		return
	}
	defer h.Close()
	h.Read()
}

func Discarded() bool {
	_, err := res.Open()
	return err == nil
}

type Table struct {
	mu res.Mutex
	n  int
}

func (t *Table) notify() {}

func (t *Table) WorkAfterUnlock(skip bool) int {
	t.mu.Lock()
	if skip {
		return t.n
	}
	t.mu.Unlock()
	t.notify()
	return 0
}

func (t *Table) CallbackUnderLock(visit func()) {
	t.mu.Lock()
	visit()
	t.mu.Unlock()
	t.notify()
}

func (t *Table) ResultOfCallback(visit func() int) int {
	t.mu.Lock()
	n := visit()
	t.mu.Unlock()
	t.notify()
	return n
}

func (t *Table) DeferThatLocks(skip bool) {
	t.mu.Lock()
	defer t.notify()
	if skip {
		return
	}
	t.mu.Unlock()
}

func Silenced(err error) {
	a := res.Get() //nolint:pairlint // on purpose
	b := res.Get()
	if err != nil {
		return
	}
	a.Close()
	b.Close()
}
