package unitrun

import (
	"bytes"
	"encoding/gob"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/objectpath"
)

// A vetx is what a unit leaves for its importers.
type vetx struct {
	Types []byte
	Facts []bundle
}

// A bundle holds the facts of one kind that one package exported.
type bundle struct {
	ID      bundleID
	Entries []byte // an encoded []entry
}

type bundleID struct {
	Package string
	Kind    kind
}

// A kind says what a fact is about, and with that how far it travels. Only
// members reach packages that do not import their own, as under unitchecker.
type kind uint8

const (
	wholePackage kind = iota
	topLevel          // a function, variable or constant
	member            // a type, method or field
)

type entry struct {
	Object objectpath.Path // empty for the package
	Fact   analysis.Fact
}

func encode[T vetx | []entry](value T) ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(value)
	return data.Bytes(), err
}

func decode[T vetx | []entry](data []byte) (value T, err error) {
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&value)
	return value, err
}
