// Package ledger counts the acquires and releases of one run. It knows objects
// by number, so that an analyzer sees no handle escape into it.
package ledger

// An ID names an object within a run.
type ID int

type object struct {
	count    int
	line     int  // of the earliest acquire since the count was last zero; 0 if there is none
	first    int  // line of the earliest retain of a borrowed object
	borrowed bool // the caller holds a count that is not in count
	vague    bool // the contract does not decide on a repeated release
	returned bool
}

var (
	objects []object
	line    int
	vague   bool

	// Doubles holds the line of each release that found nothing to release.
	Doubles []int
	// Undecided, if not empty, says how the run left what the contract decides.
	Undecided string
	// Events holds all that the run did, in order.
	Events []Event
	// Harm counts the times that other code found an object released which it
	// still needed, or a lock held which it wanted.
	Harm int

	needed map[ID]int
)

// An Event is one effect of a run.
type Event struct {
	Kind  rune
	Value int
}

// Released is the kind of a release.
const Released = 'f'

// Note adds an event.
func Note(kind rune, value int) { Events = append(Events, Event{kind, value}) }

// Reset starts a run.
func Reset() {
	objects, Doubles, Undecided, Events, Harm, needed = objects[:0], Doubles[:0], "", nil, 0, nil
}

// Need notes that n more pieces of other code go on using an object.
func Need(id ID, n int) {
	Note('n', int(id))
	if needed == nil {
		needed = map[ID]int{}
	}
	needed[id] += n
}

// Enter notes that other code takes a lock and releases it.
func Enter(id ID) {
	Note('t', int(id))
	if objects[id].count > 0 {
		Harm++
	}
}

// IsLost reports whether an object is still held.
func IsLost(id ID) bool { return int(id) < len(objects) && objects[id].count > 0 }

// At says which line the following events belong to.
func At(n int) { line, vague = n, false }

// AtVague is At for a line whose releases must not be repeated or be repeats.
func AtVague(n int) { line, vague = n, true }

func add(o object) ID {
	Note('a', len(objects))
	objects = append(objects, o)
	return ID(len(objects) - 1)
}

// Acquire returns a new object with a count of one.
func Acquire() ID { return add(object{count: 1, line: line}) }

// Borrow returns a new object that the caller of the function keeps alive.
func Borrow() ID { return add(object{borrowed: true}) }

// NewLock returns a new lock that is not held.
func NewLock() ID { return add(object{}) }

// Use notes a use that needs a live object.
func Use(id ID) {
	Note('u', int(id))
	if o := objects[id]; o.count == 0 && !o.borrowed {
		Undecided = "use after release"
	}
}

// Retain adds a count.
func Retain(id ID) {
	Use(id)
	o := &objects[id]
	if o.count == 0 {
		o.line = line
	}
	if o.borrowed && o.first == 0 {
		o.first = line
	}
	o.count++
}

// Lock notes an attempt to take a lock.
func Lock(id ID, taken bool) {
	Note('l', int(id))
	o := &objects[id]
	if o.count > 0 {
		Undecided = "lock taken while held"
	}
	*o = object{}
	if taken {
		o.count, o.line = 1, line
	}
}

// Release drops a count.
func Release(id ID) {
	Note(Released, int(id))
	o := &objects[id]
	if o.count == 1 && needed[id] > 0 {
		Harm++
	}
	o.vague = o.vague || vague
	switch {
	case o.count > 0:
		o.count--
	case o.borrowed || o.line == 0:
		Undecided = "release of what the caller holds"
	case o.vague:
		Undecided = "double release through a slice or a named closure"
	default:
		Doubles = append(Doubles, line)
	}
}

// Return hands one count to the caller, beside an error if failed.
func Return(id ID, failed bool) {
	Note('r', int(id))
	o := &objects[id]
	switch {
	case o.count == 0:
		Undecided = "returned without a count"
	case failed:
		Undecided = "returned beside an error"
	default:
		o.count--
		o.returned = true
	}
}

// Lost ends the run, and returns the acquire's line for each object still held.
func Lost() []int {
	var lines []int
	for _, o := range objects {
		switch {
		case o.count == 0:
		case o.returned:
			Undecided = "returned with several counts"
		case o.borrowed && o.first != o.line:
			Undecided = "surplus after an earlier retain was settled"
		default:
			lines = append(lines, o.line)
		}
	}
	return lines
}
