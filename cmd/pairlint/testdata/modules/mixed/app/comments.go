package app

import "example.com/m/res"

func Ignored() {
	res.Open() //pairlint:ignore leak it lasts as long as the process
}

func Nolint() {
	res.Open() //nolint:pairlint
}

func Stale() {
	//pairlint:ignore leak it was lost once
	res.Open().Close()
}
