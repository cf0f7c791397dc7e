// Package helpers releases and hands over through other functions.
package helpers

import "example.com/m/res"

func closeQuietly(h *res.Handle) { _ = h.Close() }

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func mustClose(h *res.Handle) { check(h.Close()) }

func QuietHelperIsDeferred(early bool) {
	h := res.Get()
	if early {
		return
	}
	closeQuietly(h)
}

func PanickingHelperStays(early bool) {
	h := res.Get()
	if early {
		return
	}
	mustClose(h)
}

func ImportedPanickingHelperStays(early bool) {
	h := res.Get()
	if early {
		return
	}
	res.MustClose(h)
}

func MethodHandsItOver(pool *res.Pool, early bool) {
	c := res.Dial()
	if early {
		return
	}
	c.AddTo(pool)
}
