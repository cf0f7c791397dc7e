package model

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
)

// IsSentinel reports whether a variable is an error that is never nil, such as io.EOF.
func (m *Model) IsSentinel(variable *ssa.Global) bool {
	switch {
	case !ir.IsError(ir.Pointee(variable.Type())):
		return false
	case variable.Pkg == m.IR.SSA:
		return m.IR.IsFixed(variable)
	}
	return !slices.Contains(m.imports.Package(variable.Pkg.Pkg).ErrorVariables, variable.Name())
}

// ErrorVariables returns, sorted, the exported errors of the package that are no sentinels. They go into its fact.
func (m *Model) ErrorVariables() []string {
	var names []string
	for name, member := range m.IR.SSA.Members {
		variable, ok := member.(*ssa.Global)
		isExportedError := ok && token.IsExported(name) && ir.IsError(ir.Pointee(variable.Type()))
		if isExportedError && !m.IsSentinel(variable) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
