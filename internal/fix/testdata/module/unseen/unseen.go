// Package unseen has releases that run only on a panic that the analysis does not
// count, such as that of an index. A fix must not release again behind them.
package unseen

import "example.com/m/res"

func FlagIsSetTooEarly(list []int) *res.Handle {
	h := res.Get()
	done := false
	defer func() {
		if !done {
			h.Close()
		}
	}()
	first := list[0]
	done = true
	if first < 0 {
		return nil
	}
	return h
}

func ReleasedOnRecover(list []int) {
	h := res.Get()
	defer func() {
		if v := recover(); v != nil {
			h.Close()
		}
	}()
	if list[0] < 0 {
		return
	}
	h.Close()
}

func ReleasedByHelperOnRecover(list []int) {
	var h *res.Handle
	defer func() {
		if recover() != nil {
			res.MustClose(h)
		}
	}()
	h = res.Get()
	if list[0] < 0 {
		return
	}
	h.Close()
}
