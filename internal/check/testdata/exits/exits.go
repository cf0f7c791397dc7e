// Package exits marks each line at which a handle is lost with the words of its name.
package exits

type handle struct{ open bool }

//pairlint:acquire
func open() *handle { return &handle{open: true} }

//pairlint:release
func (h *handle) close() { h.open = false }

type mutex struct{ held bool }

//pairlint:acquire kind=lock
func (m *mutex) lock() { m.held = true }

//pairlint:release
func (m *mutex) unlock() { m.held = false }

var failure error

func step() error { return failure }
func note()       { failure = nil }

func returns(a, b bool, n int) error {
	h := open()
	if a {
		return nil // exit: return if a
	}
	if err := step(); err != nil {
		return err // exit: return if step() != nil
	}
	if b {
		h.close()
		return nil
	}
	switch n {
	case 1:
		return nil // exit: return if n == 1
	}
	h.close()
	return nil
}

func impossible(a, b bool) {
	h := open()
	if b {
		return // exit: return if b
	}
	if a {
		h.close()
	}
	if a {
		return
	}
	h.close()
}

func end(a bool) {
	h := open()
	if a {
		h.close()
	}
} // exit: return

func panics(first, second func(), a bool) {
	h := open()
	first()  // exit: panic in first()
	second() // exit: panic in second()
	if a {
		return // exit: return if a
	}
	h.close()
}

func locks(m *mutex, a, b bool) {
	m.lock()
	if a {
		return // exit: return if a
	}
	if !b {
		return // exit: return if !b
	}
	m.unlock()
}

func continues(a, b, c, d bool, next func() bool) {
	for {
		h := open()
		if a {
			continue // exit: continue if a
		}
		if d {
			note()
		}
		if !b || c {
			continue // exit: continue if !b || c
		}
		if step() != nil {
			note()
			continue // exit: continue if step() != nil
		}
		if d {
			h.close()
			continue
		}
		h.close()
	}
}

func counted(n int, skip map[int]bool) {
	for i := 0; i < n; i++ {
		h := open()
		for j := range n {
			if j == i {
				continue
			}
			note()
		}
		switch {
		case skip[i]:
			continue // exit: continue if _
		case i > 9:
			continue // exit: continue if i > 9
		}
		h.close()
	}
} // exit: return

func ranged(n int, a bool) {
	for i := range n {
		h := open() // exit: next iteration
		if i > 3 {
			continue // exit: continue if i > 3
		}
		if a {
			h.close()
		}
	}
} // exit: return

func literal(a, b bool) {
	func() {
		h := open()
		if a {
			return // exit: return if a
		}
		if step() != nil {
			return // exit: return if step() != nil
		}
		h.close()
	}()
	if b {
		return
	}
	note()
}

func goroutine(a bool) {
	go func() {
		h := open()
		if a {
			return // exit: return if a
		}
		if step() != nil {
			return // exit: return if step() != nil
		}
		h.close()
	}()
}

type owner struct{ h *handle }

func stranded(a, b bool) *owner {
	h := open()
	if a {
		return nil // exit: return if a
	}
	if b {
		return &owner{h} // exit: stranded
	}
	return &owner{h}
}

func discarded(a bool) {
	open()
	if a {
		return
	}
	note()
}
