//go:build amd64 || arm64

package confine

import (
	"sync"

	"github.com/ebitengine/purego"
)

// Supported says whether the functions of this package can be used.
const Supported = true

// The addresses of the two C functions that are written in assembly. Neither can be a
// callback into Go: on a thread that C started, one waits until every init function has
// returned, and so a compile in an init function would never end.
var (
	// returnZero takes any arguments, and does nothing.
	returnZero uintptr
	// startCall takes a *call, and makes it.
	startCall uintptr
)

// A dlInfo is a Dl_info.
type dlInfo struct {
	_    uintptr
	base uintptr // where the library's first page is, which starts with its ELF header
	_, _ uintptr
}

// A threadAttributes has room for a pthread_attr_t.
type threadAttributes [8]uint64

type libcFuncs struct {
	dladdr       func(addr uintptr, info *dlInfo) int32
	attrInit     func(*threadAttributes) int32
	attrDestroy  func(*threadAttributes) int32
	setStackSize func(attributes *threadAttributes, size uintptr) int32
	create       func(thread *uintptr, attributes *threadAttributes, start uintptr, arg *call) int32
	join         func(thread uintptr, result *uintptr) int32
}

// libc has functions that purego links into every program. They are not in a
// native.Table, which would need an owner.
var libc = sync.OnceValue(func() *libcFuncs {
	c := new(libcFuncs)
	purego.RegisterLibFunc(&c.dladdr, purego.RTLD_DEFAULT, "dladdr")
	purego.RegisterLibFunc(&c.attrInit, purego.RTLD_DEFAULT, "pthread_attr_init")
	purego.RegisterLibFunc(&c.attrDestroy, purego.RTLD_DEFAULT, "pthread_attr_destroy")
	purego.RegisterLibFunc(&c.setStackSize, purego.RTLD_DEFAULT, "pthread_attr_setstacksize")
	purego.RegisterLibFunc(&c.create, purego.RTLD_DEFAULT, "pthread_create")
	purego.RegisterLibFunc(&c.join, purego.RTLD_DEFAULT, "pthread_join")
	return c
})
