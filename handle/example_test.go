package handle_test

import (
	"errors"
	"fmt"

	"github.com/pairlint/pairlint/handle"
)

func ExampleScope() {
	work := func() (err error) {
		var s handle.Scope
		defer s.CloseInto(&err)
		s.Defer(func() error { fmt.Println("release the device"); return nil })
		s.Defer(func() error { fmt.Println("release the stream"); return errors.New("the stream is busy") })
		return errors.New("out of memory")
	}
	fmt.Println(work())
	// Output:
	// release the stream
	// release the device
	// out of memory
	// the stream is busy
}

func ExampleRef() {
	first := handle.New("buffer", func(name string) error { fmt.Println("release", name); return nil })
	second, err := first.Clone()
	fmt.Println("first:", first.Close(), first.Close())
	if err != nil {
		return
	}
	fmt.Println(second.Get())
	fmt.Println("second:", second.Close())
	// Output:
	// first: <nil> <nil>
	// buffer <nil>
	// release buffer
	// second: <nil>
}
