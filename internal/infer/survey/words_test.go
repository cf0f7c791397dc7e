package survey

import (
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"sqlite3_open_v2":  "sqlite3 open v2",
		"cudaStreamCreate": "cuda stream create",
		"XMLFreeDoc":       "xml free doc",
		"SSL_CTX_new":      "ssl ctx new",
		"_":                "_",
	} {
		if got := strings.Join(words(name), " "); got != want {
			t.Errorf("words(%q) = %q, want %q", name, got, want)
		}
	}
}
