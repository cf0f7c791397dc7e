package words_test

import (
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/infer/words"
)

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"sqlite3_open_v2":  "sqlite3 open v2",
		"cudaStreamCreate": "cuda stream create",
		"XMLFreeDoc":       "xml free doc",
		"SSL_CTX_new":      "ssl ctx new",
		"_":                "_",
	} {
		if got := strings.Join(words.Split(name), " "); got != want {
			t.Errorf("words.Split(%q) = %q, want %q", name, got, want)
		}
	}
}
