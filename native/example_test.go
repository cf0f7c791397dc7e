//go:build (darwin || linux) && (amd64 || arm64)

package native_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"

	"github.com/pairlint/pairlint/handle"
	"github.com/pairlint/pairlint/native"
)

// stdio is a binding of two functions of the C library.
type stdio struct {
	table         *native.Table
	fopen, fclose *native.Func
}

func loadStdio() (_ *stdio, err error) {
	name := "libc.so.6"
	if runtime.GOOS == "darwin" {
		name = "/usr/lib/libSystem.B.dylib"
	}
	libc, err := native.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = libc.Close() }() // The table keeps it loaded.

	table, err := native.NewTable()
	if err != nil {
		return nil, err
	}
	fopen, err1 := table.Load(libc, "fopen", "p:ss", native.MayBlock)
	fclose, err2 := table.Load(libc, "fclose", "i:p", native.MayBlock|native.Status)
	if err := errors.Join(err1, err2); err != nil {
		return nil, errors.Join(err, table.Close())
	}
	return &stdio{table, fopen, fclose}, nil
}

// open returns a FILE * that s owns.
func (c *stdio) open(s *handle.Scope, path, mode string) (uintptr, error) {
	file, err := c.fopen.Call(native.String(path), native.String(mode))
	if err != nil {
		return 0, err
	}
	if file.Raw() == 0 {
		return 0, fmt.Errorf("fopen %q failed", path)
	}
	s.AddRaw(c.fclose, file.Raw())
	return file.Raw(), nil
}

// A job owns three C streams.
type job struct {
	input, output, errors uintptr
	*handle.Scope
}

// newJob loses nothing if an fopen fails, or if pathOf panics.
func newJob(c *stdio, pathOf func(role string) string) (_ *job, err error) {
	var s handle.Scope
	defer s.CloseInto(&err)

	j := new(job)
	if j.input, err = c.open(&s, pathOf("input"), "r"); err != nil {
		return nil, err
	}
	if j.output, err = c.open(&s, pathOf("output"), "w"); err != nil {
		return nil, err
	}
	if j.errors, err = c.open(&s, pathOf("errors"), "a"); err != nil {
		return nil, err
	}
	j.Scope = s.Move()
	return j, nil
}

// descriptors counts the files that the process has open.
func descriptors() int {
	list, err := os.ReadDir("/dev/fd")
	if err != nil {
		log.Fatal(err)
	}
	return len(list)
}

// A constructor opens three C streams. Each step fails in turn, and then panics,
// and the operating system's count of open files shows that none is lost.
func Example_constructor() {
	c, err := loadStdio()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { fmt.Println("unload:", c.table.Close()) }()
	before := descriptors()

	try := func(step string, fault func() string) {
		defer func() {
			if p := recover(); p != nil {
				fmt.Printf("%s: %v; %d open\n", step, p, descriptors()-before)
			}
		}()
		j, err := newJob(c, func(role string) string {
			if role == step {
				return fault()
			}
			return os.DevNull
		})
		fmt.Printf("%s: %v; %d open\n", step, err, descriptors()-before)
		if err == nil {
			fmt.Printf("close: %v; %d open\n", j.Close(), descriptors()-before)
		}
	}
	for _, step := range []string{"input", "output", "errors"} {
		try(step, func() string { return "" })
		try(step, func() string { panic("panic") })
	}
	try("no fault", nil)
	// Output:
	// input: fopen "" failed; 0 open
	// input: panic; 0 open
	// output: fopen "" failed; 0 open
	// output: panic; 0 open
	// errors: fopen "" failed; 0 open
	// errors: panic; 0 open
	// no fault: <nil>; 3 open
	// close: <nil>; 0 open
	// unload: <nil>
}
