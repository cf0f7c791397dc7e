//go:build (darwin || linux) && (amd64 || arm64)

package native

import (
	"runtime"

	"github.com/ebitengine/purego"
)

// These functions lock the thread because dlerror's message belongs to it, and
// purego fetches the message in a second call.

func openLibrary(path string) (loadedLibrary, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	lib, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	return loadedLibrary(lib), err
}

func findSymbol(lib loadedLibrary, name string) (uintptr, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return purego.Dlsym(uintptr(lib), name)
}

func closeLibrary(lib loadedLibrary) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return purego.Dlclose(uintptr(lib))
}

// cRuntime returns where calloc and free are, for the life of the process.
func cRuntime() (loadedLibrary, error) { return purego.RTLD_DEFAULT, nil }
