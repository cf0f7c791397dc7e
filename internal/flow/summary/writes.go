package summary

import "slices"

// maxWrites bounds the names in a [Writes]. One that would have more stands for all.
const maxWrites = 256

// ForeignRead stands, among a [Function]'s Reads, for what a function of another package reads. No [Writes] lists it.
const ForeignRead = "*"

// A Writes names the fields and globals that a function can assign. The
// empty name stands for whatever a pointer or slice refers to.
// A nil *Writes is that of code out of sight, which can assign anything.
type Writes struct {
	All   bool
	Names map[string]bool
	// Passed has a bit for each parameter that goes on to a callee whose body is out of sight.
	Passed uint64
	// Globals lists, sorted, the exported variables of any package that it can assign. All does not stand for these.
	Globals []string
}

// Has reports whether the function can assign a field or global of that name.
func (w *Writes) Has(name string) bool { return w == nil || w.All || w.Names[name] }

// Of returns what the function can assign through argument i: nil if that goes on to code out of sight.
func (w *Writes) Of(i int) *Writes {
	if w == nil || w.Passed&(1<<i) != 0 {
		return nil
	}
	return w
}

// Add adds a field or global.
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

// AddAll adds the writes of a callee, which must not be nil. It leaves Passed alone: o's bits are about other parameters.
func (w *Writes) AddAll(o *Writes) {
	w.AddGlobals(o.Globals...)
	if o.All {
		w.All, w.Names = true, nil
	}
	for name := range o.Names {
		w.Add(name)
	}
}

// AddGlobals adds exported variables, each named by its package's path and its own name.
func (w *Writes) AddGlobals(names ...string) {
	for _, name := range names {
		if i, found := slices.BinarySearch(w.Globals, name); !found {
			w.Globals = slices.Insert(slices.Clone(w.Globals), i, name)
		}
	}
}
