package rules

import "testing"

func TestWithoutMajor(t *testing.T) {
	for path, want := range map[string]string{
		"a.org/m/v2": "a.org/m", "a.org/m/v18/sub": "a.org/m/sub", "gopkg.in/yaml.v3": "gopkg.in/yaml", "gopkg.in/u/p.v1/sub": "gopkg.in/u/p/sub",
		"math/rand/v2": "math/rand/v2", "k8s.io/api/core/v1": "k8s.io/api/core/v1", "a.org/vet": "a.org/vet",
	} {
		if got := withoutMajor(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
