package report

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// A Fix rewrites one function. The findings that it removes all have the same Fix.
type Fix struct {
	Message string `json:"message"`
	// Doubt says why an unsafe fix may do harm.
	Doubt string `json:"doubt,omitempty"`
	// Hash is the [Hash] of the file that the edits were made for.
	Hash  string `json:"sha256"`
	File  string `json:"file"`
	Edits []Edit `json:"edits"`
	// Touches has the start of each finding that an edit is for.
	Touches []Position `json:"touches,omitempty"`
}

// An Edit replaces the bytes of a file from Start up to End. Fixes of one file
// do not overlap, except that each has the same edit if they need the same import.
type Edit struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// Hash identifies the content of a file.
func Hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Equal reports whether two fixes make the same edits.
func (f *Fix) Equal(g *Fix) bool { return f.File == g.File && slices.Equal(f.Edits, g.Edits) }
