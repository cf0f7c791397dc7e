package app_test

import "example.com/m/res"

func helper() {
	res.Open()
}
