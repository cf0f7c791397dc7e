package statuses

import (
	"errors"
	"os"
	"sync"
	"testing"
)

func wantError(t *testing.T, got, want error) {
	if !errors.Is(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Right: the open is meant to fail, and the test fails if it does not.
func TestMissing(t *testing.T) {
	_, err := os.Open("missing")
	wantError(t, err, os.ErrNotExist)
}

// Right: no other test can wait for this mutex.
func TestOwnLock(t *testing.T) {
	var mu sync.Mutex
	mu.Lock()
	if testing.Short() {
		t.Skip()
	}
	mu.Unlock()
}

// Right: the error is examined, and the file is not wanted.
func TestExamined(t *testing.T) {
	_, err := os.Open("missing") // undecided
	t.Log(err)
}

func wantPanic(t *testing.T, f func()) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	f()
}

// Right: the call is meant to panic, however its results are dropped.
func TestNilRoot(t *testing.T) {
	wantPanic(t, func() {
		_, _ = (*os.Root)(nil).Open("x") // undecided
	})
}

type store interface {
	OpenSection(name string) (*os.File, error)
}

func fixture(fake store) (*os.File, error) { return fake.OpenSection("x") }

// Right: what a helper gets from a fake holds nothing.
func checkName(t *testing.T, fake store) {
	if f, err := fixture(fake); err == nil {
		t.Log(f.Name())
	}
}
