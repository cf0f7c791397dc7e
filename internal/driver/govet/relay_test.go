package govet

import (
	"strings"
	"testing"
)

func TestRelayEscapesAcrossWrites(t *testing.T) {
	var got strings.Builder
	r := &relay{to: &got}
	for _, b := range []byte("é ##[error]\r\n\t::debug::\x1b[0m") {
		if _, err := r.Write([]byte{b}); err != nil {
			t.Fatal(err)
		}
	}
	r.flush()
	if want := "é ##\\x5berror]\n\t\\x3a:debug::\\x1b[0m\n"; got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}
