// Package closurepanic: an explicit panic inside a critical section, in a closure that a helper runs.
package closurepanic

import (
	"errors"
	"strconv"
	"sync"
)

type Exchange struct {
	metaMu sync.Mutex
	meta   []string
	Out    []string
	closed bool
}

func (x *Exchange) run(fn func()) error {
	if x.closed {
		return errors.New("exchange is closed")
	}
	fn()
	return nil
}

func (x *Exchange) Finish(detail string) error {
	return x.run(func() {
		x.metaMu.Lock() // want panic-leak
		if detail != "" {
			text, err := strconv.Unquote(detail)
			if err != nil {
				panic(err)
			}
			x.Out = append(x.Out, text)
		}
		for _, m := range x.meta {
			if m == "" {
				continue
			}
			x.Out = append(x.Out, m)
		}
		x.metaMu.Unlock()
	})
}

func (x *Exchange) Conclude(detail string) error {
	return x.run(func() {
		x.metaMu.Lock()
		defer x.metaMu.Unlock()
		if detail != "" {
			text, err := strconv.Unquote(detail)
			if err != nil {
				panic(err)
			}
			x.Out = append(x.Out, text)
		}
		for _, m := range x.meta {
			if m == "" {
				continue
			}
			x.Out = append(x.Out, m)
		}
	})
}
