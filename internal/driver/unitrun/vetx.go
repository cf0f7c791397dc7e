package unitrun

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"slices"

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

func encodeEntries(entries []entry) ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(entries)
	return data.Bytes(), err
}

func decodeEntries(data []byte) (entries []entry, err error) {
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&entries)
	return entries, err
}

// encode writes fields that each start with their length: the types, and for each
// bundle its kind and package in one, then its entries. A unit has dozens of
// these to read, and can do so without copying the bundles that it never opens.
func (v *vetx) encode() []byte {
	var data []byte
	add := func(field []byte) { data = append(binary.AppendUvarint(data, uint64(len(field))), field...) }
	add(v.Types)
	for _, b := range v.Facts {
		add(append([]byte{byte(b.ID.Kind)}, b.ID.Package...))
		add(b.Entries)
	}
	return data
}

var errDamaged = errors.New("the file is damaged")

func decodeVetx(data []byte) (*vetx, error) {
	var fields [][]byte
	for len(data) > 0 {
		size, n := binary.Uvarint(data)
		if n <= 0 || size == 0 || size > uint64(len(data)-n) {
			return nil, errDamaged
		}
		fields, data = append(fields, data[n:][:size]), data[n:][size:]
	}
	if len(fields)%2 == 0 {
		return nil, errDamaged
	}
	v := &vetx{Types: fields[0]}
	for pair := range slices.Chunk(fields[1:], 2) {
		v.Facts = append(v.Facts, bundle{bundleID{string(pair[0][1:]), kind(pair[0][0])}, pair[1]})
	}
	return v, nil
}
