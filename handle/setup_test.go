package handle_test

import (
	"errors"
	"io"
	"testing"
)

func mustClose(t testing.TB, c io.Closer) {
	t.Helper()
	if err := c.Close(); err != nil {
		t.Error(err)
	}
}

func wantError(t testing.TB, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s: got error %v, want %v", what, got, want)
	}
}

// failure returns the error of a call that is meant to fail.
func failure[T any](_ T, err error) error { return err }
