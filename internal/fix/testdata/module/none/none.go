// Package none has leaks that no edit here cures.
package none

import "example.com/m/res"

func UsedByGoroutine() {
	h := res.Get()
	go func() { h.Read() }()
}

func LastOneIsUsed(n int) {
	var h *res.Handle
	for range n {
		h = res.Get()
	}
	h.Read()
	h.Close()
}

func UsedAfterTheLoop(n int) {
	var all []*res.Handle
	for range n {
		h := res.Get()
		all = append(all, h)
	}
	for _, h := range all {
		h.Read()
	}
}

func ReturnedWithError() (*res.Handle, error) {
	h := res.Get()
	if err := h.Read(); err != nil {
		return h, err
	}
	return h, nil
}
