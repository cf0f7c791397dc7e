// Package voltest makes volumes for tests.
package voltest

import (
	"testing"

	"fixtures/inferred/parentreleases/volume"
)

func New(t testing.TB) *volume.Volume {
	v := volume.New(t.TempDir())
	t.Cleanup(v.Close)
	return v
}
