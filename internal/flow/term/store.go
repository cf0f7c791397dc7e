package term

// A Store has the memory of the terms of a package's runs. What a run has finished with serves the next,
// so the terms of most runs are no garbage, and are near each other. The zero Store is empty.
type Store struct {
	used, spare []*block
	isStale     bool // some of them refer to the terms of a long run
}

// A block has terms of one table.
type block [32]Term

// maxBlocks bounds those of one table. A longer run makes mostly terms that it drops at once, which the collector can then take.
const maxBlocks = 2048

// NewTable returns an empty table for one run.
func (st *Store) NewTable() *Table { return &Table{store: st} }

// Transient calls work, and takes back the terms that are made meanwhile. Nothing may refer to those
// afterwards, so an older table must make none. If work panics, they are left to the call around this one.
func (st *Store) Transient(work func()) {
	first := len(st.used)
	work()
	st.spare = append(st.spare, st.used[first:]...)
	if st.isStale {
		st.spare, st.isStale = nil, false
	}
	clear(st.used[first:])
	st.used = st.used[:first]
}

func (st *Store) take() *block {
	var b *block
	if n := len(st.spare); n > 0 {
		b, st.spare[n-1], st.spare = st.spare[n-1], nil, st.spare[:n-1]
	} else {
		b = new(block)
	}
	st.used = append(st.used, b)
	return b
}

// New returns a term of tb with the fields of t.
func (tb *Table) New(t Term) *Term {
	made := tb.blank()
	t.table, t.Derived = tb, made.Derived
	*made = t
	return made
}

// blank returns a term of tb that is the constant 0.
func (tb *Table) blank() *Term {
	if tb.Count++; len(tb.free) == 0 {
		if tb.IsLong() {
			tb.store.isStale = true
			return &Term{table: tb}
		}
		tb.free = tb.store.take()[:]
	}
	t := &tb.free[0]
	derived := t.Derived[:0]
	*t = Term{}
	t.table, t.Derived, tb.free = tb, derived, tb.free[1:]
	return t
}

// IsLong reports whether tb has made more terms than its store keeps.
func (tb *Table) IsLong() bool { return tb.Count > maxBlocks*len(block{}) }
