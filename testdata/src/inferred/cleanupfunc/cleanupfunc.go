// Package cleanupfunc calls functions that return their own release, in one case together with an error.
package cleanupfunc

import (
	"io"
	"os"

	"fixtures/inferred/cleanupfunc/input"
)

// Wrong: an empty file is left open.
func Title(name string) (string, error) {
	sc, done, err := input.Lines(name) // want leak
	if err != nil {
		return "", err
	}
	if !sc.Scan() {
		return "", io.ErrUnexpectedEOF
	}
	defer done()
	return sc.Text(), nil
}

// Right: the defer comes first, and nothing is owed after the error.
func TitleDone(name string) (string, error) {
	sc, done, err := input.Lines(name)
	if err != nil {
		return "", err
	}
	defer done()
	if !sc.Scan() {
		return "", io.ErrUnexpectedEOF
	}
	return sc.Text(), nil
}

// Wrong: if the second file is missing, the first stays open.
func Join(w io.Writer, a, b string) error {
	ra, rb, done, err := input.Pair(a, b) // want leak
	if err != nil {
		return err
	}
	defer done()
	_, err = io.Copy(w, io.MultiReader(ra, rb))
	return err
}

// Right: the function is deferred before the error is tested.
func JoinDone(w io.Writer, a, b string) error {
	ra, rb, done, err := input.Pair(a, b)
	defer done()
	if err != nil {
		return err
	}
	_, err = io.Copy(w, io.MultiReader(ra, rb))
	return err
}

// Wrong: this defers the acquire, and drops its release.
func Save(a *input.Activity, name string, data []byte) error {
	defer a.Track() // want leak
	return os.WriteFile(name, data, 0o644)
}

// Right: the result is what is deferred.
func SaveDone(a *input.Activity, name string, data []byte) error {
	defer a.Track()()
	return os.WriteFile(name, data, 0o644)
}
