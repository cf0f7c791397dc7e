package handed

import (
	"os"
	"syscall"
)

// Wrong: the file that took over the descriptor is dropped.
func Adopt(name string) (*os.File, error) {
	fd, err := syscall.Open(name, syscall.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	f := os.NewFile(uintptr(fd), name) // want leak
	if _, err := f.Stat(); err != nil {
		return nil, err
	}
	return f, nil
}

func socketPair() (parent, child *os.File, err error) {
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(fds[0]), "parent"), os.NewFile(uintptr(fds[1]), "child"), nil
}

// Wrong: one end is forgotten.
func Greet() error {
	parent, child, err := socketPair() // want leak
	if err != nil {
		return err
	}
	defer parent.Close()
	_, err = child.WriteString("hello")
	return err
}

// Right: an inherited descriptor is meant to stay open.
func Inherited() { os.NewFile(3, "status").WriteString("ready") }

// Right: the caller's may be only lent.
func Size(fd int) (os.FileInfo, error) { return os.NewFile(uintptr(fd), "").Stat() }

// Right: nor is a standard stream the function's to close.
func Prompt() { os.NewFile(uintptr(syscall.Stdout), "").WriteString("> ") }
