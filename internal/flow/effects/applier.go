package effects

import (
	"github.com/pairlint/pairlint/internal/flow/exits"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/owner"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// An Applier applies to the states of one run what rules and summaries say that a call does.
type Applier struct {
	*state.Run
	Heap   *memory.Heap
	Exits  *exits.Returner
	Owners *owner.Owners
	Client Client

	nesting []*model.Callee // the closures whose summaries are being applied
	walking []*term.Term    // the way to the value that is being given away

	room      []summary.Step          // for the places of a walk
	releasers map[*term.Term]releaser // what [Applier.MayRelease] has said of each closure, if the handle is a lock
}
