// Package shared has a file that all systems build, and names that mean something else on each. No fix here is safe.
package shared

import (
	"errors"
	"os"
	"sync"
)

var kept *os.File

func TypeVaries(path string) error {
	dev, err := open(path)
	if err != nil {
		return err
	}
	if dev.Name() == "" {
		return errors.New("no name")
	}
	kept = asFile(dev)
	return nil
}

func HelperVaries(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	inspect(f)
	return nil
}

var mu sync.Mutex

func HelperUnlocksElsewhere(bad bool) error {
	mu.Lock()
	if bad {
		abort()
		return errors.New("bad")
	}
	mu.Unlock()
	return nil
}
