package summary

import "slices"

// maxWrites bounds the names in a writeSet.
const maxWrites = 64

// A Writes names the fields and globals that a function can assign. The
// empty name stands for whatever a pointer or slice refers to.
type Writes struct {
	All   bool
	Names map[string]bool
	// Passed has a bit for each parameter that goes on to a callee whose body is out of sight.
	Passed uint64
	// Globals lists, sorted, the exported variables of any package that it can assign. All does not stand for these.
	Globals []string
}

func (w *Writes) Has(name string) bool { return w == nil || w.All || w.Names[name] }

// Of returns what the function can assign through argument i.
func (w *Writes) Of(i int) *Writes {
	if w == nil || w.Passed&(1<<i) != 0 {
		return nil
	}
	return w
}

func (w *Writes) Add(name string) {
	switch {
	case w.All:
	case len(w.Names) >= maxWrites:
		w.All, w.Names = true, nil
	case w.Names == nil:
		w.Names = map[string]bool{name: true}
	default:
		w.Names[name] = true
	}
}

func (w *Writes) AddAll(o *Writes) {
	w.AddGlobals(o.Globals...)
	if o.All {
		w.All, w.Names = true, nil
	}
	for name := range o.Names {
		w.Add(name)
	}
}

// ForeignRead stands for what a function of another package reads. No writeSet lists it.
const ForeignRead = "*"

// AddGlobals adds exported variables, each named by its package's path and its own name.
func (w *Writes) AddGlobals(names ...string) {
	for _, name := range names {
		if i, found := slices.BinarySearch(w.Globals, name); !found {
			w.Globals = slices.Insert(slices.Clone(w.Globals), i, name)
		}
	}
}
