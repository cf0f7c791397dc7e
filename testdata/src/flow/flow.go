// Package flow holds branching and looping code around handles.
package flow

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"fixtures/pool"
)

var errEmpty = errors.New("empty")

// Wrong: a failed read returns with the file open.
func ReadMagic(path string) ([4]byte, error) {
	var m [4]byte
	f, err := os.Open(path) // want leak
	if err != nil {
		return m, err
	}
	if _, err := f.Read(m[:]); err != nil {
		return m, err
	}
	return m, f.Close()
}

// Right: each exit after the open closes the file.
func WriteNote(path, s string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	if _, err := f.WriteString(s); err != nil {
		f.Close()
		return err
	}
	return f.Close()
}

// Wrong: err is overwritten, so the check says nothing about the open.
func SameSize(a, b string) (bool, error) {
	f, err := os.Open(a) // want leak
	other, err := os.Stat(b)
	if err != nil {
		return false, err
	}
	defer f.Close()
	st, err := f.Stat()
	return err == nil && st.Size() == other.Size(), err
}

// Right: errors.Is can only be true when the open failed.
func LoadOptional(path string) ([]byte, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(f)
}

// Right: the second attempt runs only when the first produced no file.
func Touch(path string) error {
	f, err := os.Open(path)
	if os.IsNotExist(err) {
		f, err = os.Create(path)
	}
	if err != nil {
		return err
	}
	return f.Close()
}

// Wrong: the probe succeeds and the file is thrown away.
func Readable(path string) bool {
	_, err := os.Open(path) // want leak
	return err == nil
}

// Right: the nil check stands in for the error check.
func Reachable(path string) bool {
	f, _ := os.Open(path)
	if f == nil {
		return false
	}
	f.Close()
	return true
}

// Wrong: the inner := declares a new f, so the outer one stays nil.
func Emit(path, s string) error {
	var f *os.File
	if path != "" {
		f, err := os.Create(path) // want leak
		if err != nil {
			return err
		}
		f.WriteString(s)
	}
	if f != nil {
		return f.Close()
	}
	return nil
}

// Wrong: the default arm leaves without closing.
func Apply(path string, op byte) error {
	f, err := os.OpenFile(path, os.O_RDWR, 0) // want leak
	if err != nil {
		return err
	}
	switch op {
	case 't':
		err = f.Truncate(0)
	case 's':
		err = f.Sync()
	default:
		return fmt.Errorf("unknown op %c", op)
	}
	return errors.Join(err, f.Close())
}

// Wrong: the timeout arm returns before the free.
func Await(in <-chan []byte, limit <-chan time.Time) int {
	b := pool.NewBuffer(512) // want leak
	n := 0
	select {
	case p := <-in:
		n = b.Fill(p)
	case <-limit:
		return -1
	}
	b.Free()
	return n
}

// Right: every goto lands on the shared close.
func Stamp(path string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	if _, err = f.WriteString("v1\n"); err != nil {
		goto out
	}
	if err = f.Chmod(0o600); err != nil {
		goto out
	}
	err = f.Sync()
out:
	f.Close()
	return err
}

// Wrong: continue skips the close for directories.
func TotalSize(paths []string) (n int64) {
	for _, p := range paths {
		f, err := os.Open(p) // want leak
		if err != nil {
			continue
		}
		st, err := f.Stat()
		if err != nil || st.IsDir() {
			continue
		}
		n += st.Size()
		f.Close()
	}
	return n
}

// Right: the unlabelled break leaves only the switch, so the free still runs.
func Pack(parts [][]byte) (n int) {
	for _, p := range parts {
		b := pool.NewBuffer(64)
		switch {
		case len(p) > 0:
			if p[0] == '#' {
				break
			}
			n += b.Fill(p)
		}
		b.Free()
	}
	return n
}

// Wrong: the labelled continue jumps over the free.
func PackRows(rows [][][]byte) (n int) {
rows:
	for _, row := range rows {
		b := pool.NewBuffer(64) // want leak
		for _, cell := range row {
			if cell == nil {
				continue rows
			}
			n += b.Fill(cell)
		}
		b.Free()
	}
	return n
}

// Wrong: each turn overwrites the previous, still open, file.
func Split(names []string, line string) error {
	var f *os.File
	var err error
	for _, name := range names {
		f, err = os.Create(name) // want leak
		if err != nil {
			return err
		}
		f.WriteString(line)
	}
	if f != nil {
		return f.Close()
	}
	return nil
}

// Right: the retry loop repeats only after a failed dial.
func Ping(addr string) error {
	var c net.Conn
	var err error
	for try := 0; try < 3; try++ {
		if c, err = net.Dial("tcp", addr); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	if err != nil {
		return err
	}
	return c.Close()
}

// Right: the same unchanged condition guards the open and the close.
func Dump(path string, toFile bool) error {
	out := os.Stdout
	if toFile {
		var err error
		if out, err = os.Create(path); err != nil {
			return err
		}
	}
	fmt.Fprintln(out, "dump")
	if toFile {
		return out.Close()
	}
	return nil
}

// Wrong: the flag can change between the acquire and the free.
func Stage(p []byte, scratch bool) {
	var b *pool.Buffer
	if scratch {
		b = pool.NewBuffer(128) // want leak
		if b.Fill(p) == 0 {
			scratch = false
		}
	}
	if scratch {
		b.Free()
	}
}

// Right: the file is closed through the interface it was converted to.
func Drain(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	var rc io.ReadCloser = f
	_, err = io.Copy(io.Discard, rc)
	io.Closer(rc).Close()
	return err
}

// Right: log.Fatal and os.Exit end the process.
func Banner(path string) {
	f, err := os.Create(path)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := f.WriteString("hello"); err != nil {
		log.Fatalf("write: %v", err)
	}
	if f.Sync() != nil {
		os.Exit(2)
	}
	f.Close()
}

// Wrong: the return inside the iterator body skips the close after the loop.
func WriteLines(path, text string) error {
	f, err := os.Create(path) // want leak
	if err != nil {
		return err
	}
	for line := range strings.Lines(text) {
		if line == "\n" {
			return errEmpty
		}
		f.WriteString(line)
	}
	return f.Close()
}

// Right: break ends the iterator loop and falls through to the close.
func WriteUntil(path string, words []string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	for w := range slices.Values(words) {
		if w == "" {
			break
		}
		f.WriteString(w)
	}
	return f.Close()
}

// Right: closes its argument whatever the concrete type is.
func finish[C io.Closer](c C, err error) error { return errors.Join(err, c.Close()) }

// Right: the generic function closes the file.
func Clear(path string) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return finish(f, f.Truncate(0))
}

// Wrong: the short-input branch frees and then falls into the second free.
func Measure(p []byte) int {
	b := pool.NewBuffer(32)
	n := b.Fill(p)
	if n < 4 {
		b.Free()
		n = 0
	}
	b.Free() // want double-release
	return n
}

// Wrong: the file is read after it was closed.
func Peek(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f.Close()
	p := make([]byte, 8)
	_, err = f.Read(p) // want use-after-release
	return p, err
}

// Right: never returns.
func fatalf(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format, args...)
	os.Exit(1)
}

// Right: the return after fatalf cannot be reached.
func Header(path string) []byte {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	p := make([]byte, 16)
	if _, err := io.ReadFull(f, p); err != nil {
		fatalf("header: %v", err)
		return nil
	}
	f.Close()
	return p
}
