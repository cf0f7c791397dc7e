package owner

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
)

// Owners knows what the fields and methods of one package's types do with handles.
type Owners struct {
	IR     *ir.Program
	Model  *model.Model
	Fields FieldIndex

	users map[*types.Var][]*ssa.Function
}

// New returns one that knows nothing yet. It has the functions that bear on a question summarized when that is asked.
func New(m *model.Model) *Owners {
	return &Owners{
		IR: m.IR, Model: m, Fields: FieldIndex{pkg: m.IR.SSA.Pkg, uses: map[*types.Var][]FieldUse{}},
		users: map[*types.Var][]*ssa.Function{},
	}
}
