package app

import "example.com/m/res"

func helper() {
	res.Open()
}
