package scan

import (
	"go/token"
	"strings"

	"github.com/pairlint/pairlint/internal/flow/owner"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// Wrote adds the name of what a store assigns to the writes. Importers are told only of exported variables.
func (sc *Scanner) Wrote(_ *state.State, address, value *term.Term) {
	if address = address.Unbox(); address.Kind == term.FieldAddr && value.IsZero() {
		sc.Owners.Fields.Note(address, owner.FieldUse{Cleared: true})
	}
	if name := address.Object().LastGlobal(); name != "" && token.IsExported(name[strings.LastIndexByte(name, '.')+1:]) {
		sc.Writes.AddGlobals(name)
	}
	if value.Kind != term.Aggregate {
		sc.Writes.Add(address.Name() + address.LastGlobal())
		return
	}
	sc.Writes.Add("")
	for _, e := range value.Entries {
		sc.Writes.Add(e.Step.Name)
	}
}

// PassedOn notes that code out of sight can assign what t points to, if it is a parameter or an element of one.
func (sc *Scanner) PassedOn(t *term.Term) {
	if !t.Rooted() || t.Depth > 1 {
		return
	}
	if place := term.InputPlace(t); place != nil && place.Root == summary.Param {
		sc.Writes.Passed |= 1 << place.Index
	}
}

// Inherits adds the writes of a callee. Those of one whose body is out of sight are nil, and add nothing.
func (sc *Scanner) Inherits(writes *summary.Writes) {
	if writes != nil {
		sc.Writes.AddAll(writes)
	}
}
