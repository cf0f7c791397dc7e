package handle

import (
	"errors"
	"io"
)

// A Releaser releases raw handles of one kind, as a C function such as fclose does.
type Releaser interface {
	// Release takes h. It is not called again for h, even if it fails.
	Release(h uintptr) error
}

// A Scope owns several handles, and releases them last to first:
//
//	var s handle.Scope
//	defer s.CloseInto(&err)
//
// A release that fails, panics or ends the goroutine does not skip the rest.
//
// The zero Scope is empty and ready for use, and so is one that has been closed
// or moved. It holds 8 handles without allocating. It must not be copied, and is
// not safe for concurrent use.
type Scope struct {
	_       noCopy
	len     int
	inline  [8]owned
	spilled []owned
	tickets []*Ticket // empty unless the ledger is on
}

// owned is a closer, or a raw handle with its releaser.
type owned struct {
	closer   io.Closer
	releaser Releaser
	raw      uintptr
}

// Add takes c, to close it when s is closed. A nil interface is ignored.
//
//pairlint:acquire value=s shared
//pairlint:takes c
func (s *Scope) Add(c io.Closer) {
	if c == nil {
		return
	}
	s.push().closer = c
	if tracking() {
		s.tickets = append(s.tickets, enter(typeName(c)+" in a Scope"))
	}
}

// AddRaw takes h, to give it to r when s is closed. Zero is a handle like any
// other, since it is a valid descriptor. If r is nil, closing s reports an error.
//
//pairlint:acquire value=s
//pairlint:takes h
func (s *Scope) AddRaw(r Releaser, h uintptr) {
	slot := s.push()
	slot.releaser, slot.raw = r, h
	if tracking() {
		s.tickets = append(s.tickets, enter("raw handle in a Scope"))
	}
}

// Defer takes release, to call it when s is closed. A nil function is ignored.
//
//pairlint:acquire value=s
//pairlint:takes release
func (s *Scope) Defer(release func() error) {
	if release == nil {
		return
	}
	s.push().closer = closerFunc(release)
	if tracking() {
		s.tickets = append(s.tickets, enter("function in a Scope"))
	}
}

// Close releases all that s owns, last to first, and joins the errors. Closing
// an empty or nil Scope does nothing.
//
//pairlint:release
func (s *Scope) Close() (err error) {
	s.CloseInto(&err)
	return err
}

// CloseInto is [Scope.Close] for a defer statement: it joins the errors to *err,
// after the one that is there. If err is nil, they are dropped.
//
//pairlint:release repeat uses=none
func (s *Scope) CloseInto(err *error) {
	if s == nil {
		return
	}
	defer func() {
		// Something is left only if a release panicked or called Goexit.
		if s.len > 0 {
			s.CloseInto(err)
		} else if s.tickets != nil {
			s.endTickets()
		}
	}()
	for s.len > 0 {
		s.len--
		var slot *owned
		if s.len < len(s.inline) {
			slot = &s.inline[s.len]
		} else {
			slot = s.unspill()
		}
		var failure error
		if c := slot.closer; c != nil {
			slot.closer = nil
			failure = c.Close()
		} else {
			failure = slot.releaseRaw()
		}
		if failure != nil && err != nil {
			*err = join(*err, failure)
		}
	}
}

// Move empties s into a new Scope, which the caller owns. A constructor ends
// with it, so that its deferred CloseInto releases nothing on success.
//
//pairlint:release value=s effect=detaches
//pairlint:acquire value=result
func (s *Scope) Move() *Scope {
	moved := &Scope{len: s.len, inline: s.inline, spilled: s.spilled, tickets: s.tickets}
	*s = Scope{}
	return moved
}

// push returns a new last slot, with no closer or releaser.
func (s *Scope) push() *owned {
	i := s.len
	s.len++
	if i < len(s.inline) {
		return &s.inline[i]
	}
	s.spilled = append(s.spilled, owned{})
	return &s.spilled[len(s.spilled)-1]
}

func (s *Scope) unspill() *owned {
	last := len(s.spilled) - 1
	slot := &s.spilled[last]
	s.spilled = s.spilled[:last]
	return slot
}

func (s *Scope) endTickets() {
	for _, t := range s.tickets {
		t.End()
	}
	s.tickets = nil
}

var errNoReleaser = errors.New("handle: a raw handle was added to a Scope with a nil Releaser")

func (o *owned) releaseRaw() error {
	r := o.releaser
	if r == nil {
		return errNoReleaser
	}
	o.releaser = nil
	return r.Release(o.raw)
}

type closerFunc func() error

func (f closerFunc) Close() error { return f() }

// noCopy makes go vet report copies of the struct that contains it.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}
