// Package farwrites holds flags that a function of another package assigns without being given them.
package farwrites

import (
	"os"

	"fixtures/engine/farwrites/lexer"
)

// Wrong: Scan sets the flag on bad input.
func Check(name, text string) error {
	f, err := os.Create(name) // want leak
	if err != nil {
		return err
	}
	lexer.Failed = false
	lexer.Scan(text)
	if lexer.Failed {
		return os.ErrInvalid
	}
	return f.Close()
}

// Right.
func CheckClosed(name, text string) error {
	f, err := os.Create(name)
	if err != nil {
		return err
	}
	lexer.Failed = false
	lexer.Scan(text)
	if lexer.Failed {
		f.Close()
		return os.ErrInvalid
	}
	return f.Close()
}

// Right: Scan does not assign Tracing.
func Trace(name, text string) {
	var f *os.File
	if lexer.Tracing {
		f, _ = os.Create(name)
	}
	lexer.Scan(text)
	if lexer.Tracing {
		f.Close()
	}
}
