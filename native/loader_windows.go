//go:build amd64 || arm64

package native

import "syscall"

func openLibrary(path string) (loadedLibrary, error) {
	lib, err := syscall.LoadLibrary(path)
	return loadedLibrary(lib), err
}

func findSymbol(lib loadedLibrary, name string) (uintptr, error) {
	return syscall.GetProcAddress(syscall.Handle(lib), name)
}

func closeLibrary(lib loadedLibrary) error { return syscall.FreeLibrary(syscall.Handle(lib)) }

// cRuntime returns where calloc and free are, for the life of the process.
func cRuntime() (loadedLibrary, error) { return openLibrary("msvcrt.dll") }
