package app

import "example.com/m/res"

func Leak(early bool) {
	h := res.Open()
	if early {
		return
	}
	h.Close()
}

func Visit(visit func()) {
	h := res.Open()
	visit()
	h.Close()
}

func Sound() {
	h := res.Open()
	defer h.Close()
}
