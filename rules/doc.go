// Package rules says which functions acquire and release which handles.
//
// Rules come from three places: the user's .pairlint.toml, the //pairlint:
// comments of the analysed code, and the packs embedded in this package, which
// have the format of the first. [Load] reads a rule file into a [Config].
// [Config.For] gives the [Set] that is in force in one package, and
// [Set.Lookup] says what one call does.
//
// The format is described in docs/rules.md.
package rules
