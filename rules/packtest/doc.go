// Package packtest checks the packs against the libraries and headers that they
// describe. It is a module of its own, so that pairlint does not depend on them.
// The script .ci/packs fetches the headers and runs it.
package packtest
