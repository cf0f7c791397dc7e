// Package nilerrors holds errors that look like failures and can be nil: one that is
// returned untested beside zero results, and a variable that another package assigns.
package nilerrors

import (
	"bufio"
	"os"

	"fixtures/engine/nilerrors/setup"
)

func advance(s *bufio.Scanner) (bool, error) {
	if s.Scan() {
		return true, nil
	}
	return false, s.Err()
}

// Wrong: at the end of the input advance gives false and no error.
func CopyLine(s *bufio.Scanner, name string) error {
	f, err := os.Create(name) // want leak
	if err != nil {
		return err
	}
	more, err := advance(s)
	if err != nil {
		f.Close()
		return err
	}
	if !more {
		return nil
	}
	f.Write(s.Bytes())
	return f.Close()
}

// Right.
func CopyLineClosed(s *bufio.Scanner, name string) error {
	f, err := os.Create(name)
	if err != nil {
		return err
	}
	more, err := advance(s)
	if err != nil {
		f.Close()
		return err
	}
	if !more {
		return f.Close()
	}
	f.Write(s.Bytes())
	return f.Close()
}

// Wrong: the file stays open when the set-up went well.
func Banner(name string) error {
	f, err := os.Create(name) // want leak
	if err != nil {
		return err
	}
	if setup.Err != nil {
		f.Close()
		return setup.Err
	}
	_, err = f.WriteString("ready\n")
	return err
}

// Right.
func BannerClosed(name string) error {
	f, err := os.Create(name)
	if err != nil {
		return err
	}
	if setup.Err != nil {
		f.Close()
		return setup.Err
	}
	f.WriteString("ready\n")
	return f.Close()
}
