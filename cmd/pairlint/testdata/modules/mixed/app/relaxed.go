package app

import "example.com/m/res"

func Relaxed(visit func()) {
	h := res.Open()
	visit()
	h.Close()
}
