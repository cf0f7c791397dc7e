package parentreleases

import (
	"testing"

	"fixtures/inferred/parentreleases/voltest"
)

// Right: the cleanup closes the volume, and so the part.
func TestPart(t *testing.T) {
	p, err := voltest.New(t).Create("a")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := p.Write([]byte("x")); err != nil {
		t.Error(err)
	}
}
