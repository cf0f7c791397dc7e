package callbacks

import (
	"io/fs"
	"os"
)

func retryFor[T any](attempts int, try func() (T, error)) (T, error) {
	for {
		v, err := try()
		if attempts--; err == nil || attempts <= 0 {
			return v, err
		}
	}
}

// Wrong: the helper can return only what the literal opened.
func Retried(name string) (fs.FileInfo, error) {
	f, err := retryFor(3, func() (*os.File, error) { return os.Open(name) }) // want leak
	if err != nil {
		return nil, err
	}
	return f.Stat()
}

// Right: the same, closed.
func RetriedAndClosed(name string) (fs.FileInfo, error) {
	f, err := retryFor(3, func() (*os.File, error) { return os.Open(name) })
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Stat()
}

func cached[T any](cache map[string]T, key string, load func() (T, error)) (T, error) {
	v, err := load()
	if err == nil {
		cache[key] = v
	}
	return v, err
}

// Right: the cache owns the file.
func Cached(files map[string]*os.File, name string) (fs.FileInfo, error) {
	f, err := cached(files, name, func() (*os.File, error) { return os.Open(name) })
	if err != nil {
		return nil, err
	}
	return f.Stat()
}

type opener interface {
	OpenSection(name string) (*os.File, error)
	Find(name string) (*os.File, error)
}

func openSettings(o opener) (*os.File, error) { return o.OpenSection("settings") }

func findSettings(o opener) (*os.File, error) { return o.Find("settings") }

// Wrong: the wrapper passes on what a method whose name starts with Open made.
func Opened(o opener) (fs.FileInfo, error) {
	f, err := openSettings(o) // want leak
	if err != nil {
		return nil, err
	}
	return f.Stat()
}

// Right: nothing says that Find makes the file.
func Found(o opener) (fs.FileInfo, error) {
	f, err := findSettings(o)
	if err != nil {
		return nil, err
	}
	return f.Stat()
}
