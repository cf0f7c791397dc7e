package rules_test

import (
	"fmt"

	"github.com/pairlint/pairlint/rules"
)

func ExampleParse() {
	_, err := rules.Parse(".pairlint.toml", []byte(`version = 1

[[pair]]
name = "db"
acquire = { func = "C.db_open", value = "*agr1" }
release = "C.db_close"
`))
	fmt.Println(err)
	// Output: .pairlint.toml:5: bad selector "*agr1"; did you mean "*arg1"?
}
