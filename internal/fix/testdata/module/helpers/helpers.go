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

func QuietHelperIsDeferred(err error) {
	h := res.Get()
	if err != nil {
		return
	}
	closeQuietly(h)
}

func PanickingHelperStays(err error) {
	h := res.Get()
	if err != nil {
		return
	}
	mustClose(h)
}

func ImportedPanickingHelperStays(err error) {
	h := res.Get()
	if err != nil {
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
