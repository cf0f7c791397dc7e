// Package owners holds code that passes ownership around.
package owners

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"

	"fixtures/owners/fsx"
)

// Right: one wrapper opens and another closes.
func Log(path, s string) error {
	f, err := fsx.Append(path)
	if err != nil {
		return err
	}
	defer fsx.Quietly(f)
	return fsx.Line(f, s)
}

// Wrong: fsx.Line only borrows the file that fsx.Append opened.
func Audit(path, s string) error {
	f, err := fsx.Append(path) // want leak
	if err != nil {
		return err
	}
	return fsx.Line(f, s)
}

// Wrong: the decoder borrows the file and never closes it.
func Decode(path string, v any) error {
	f, err := os.Open(path) // want leak
	if err != nil {
		return err
	}
	return json.NewDecoder(f).Decode(v)
}

// Wrong: the buffered reader borrows the file and is itself dropped.
func FirstLine(path string) (string, error) {
	f, err := os.Open(path) // want leak
	if err != nil {
		return "", err
	}
	return bufio.NewReader(f).ReadString('\n')
}

// Journal owns a data file and an index file.
type Journal struct{ data, index *os.File }

// Right: the half-built journal is undone, the whole one goes to the caller.
func OpenJournal(dir string) (*Journal, error) {
	data, err := os.Open(dir + "/data")
	if err != nil {
		return nil, err
	}
	index, err := os.Open(dir + "/index")
	if err != nil {
		data.Close()
		return nil, err
	}
	return &Journal{data: data, index: index}, nil
}

// Wrong: the struct holding the first file is dropped when the second create fails.
func CreateJournal(dir string) (*Journal, error) {
	j := &Journal{}
	var err error
	j.data, err = os.Create(dir + "/data") // want leak
	if err != nil {
		return nil, err
	}
	j.index, err = os.Create(dir + "/index")
	if err != nil {
		return nil, err
	}
	return j, nil
}

// Right: closes both fields.
func (j *Journal) Close() error { return errors.Join(j.data.Close(), j.index.Close()) }

// Right: the old index is closed and the receiver owns the new one.
func (j *Journal) Reindex(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	j.index.Close()
	j.index = f
	return nil
}

// Wrong: the journal is not closed when Stat fails.
func JournalSize(dir string) (int64, error) {
	j, err := OpenJournal(dir) // want leak
	if err != nil {
		return 0, err
	}
	st, err := j.data.Stat()
	if err != nil {
		return 0, err
	}
	return st.Size(), j.Close()
}

// Relay owns a connection and a trace file.
type Relay struct {
	conn  net.Conn
	trace *os.File
}

// Wrong: the trace file is stored in a field that Close never closes.
func NewRelay(addr, path string) (*Relay, error) {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return nil, err
	}
	trace, err := os.Create(path) // want leak
	if err != nil {
		conn.Close()
		return nil, err
	}
	return &Relay{conn: conn, trace: trace}, nil
}

// Wrong: forgets the trace file that NewRelay creates.
func (r *Relay) Close() error { return r.conn.Close() }

// Wrong: the local struct holding the file dies with the call.
func Length(path string) (int, error) {
	f, err := os.Open(path) // want leak
	if err != nil {
		return 0, err
	}
	src := struct {
		name string
		r    io.Reader
	}{path, f}
	p, err := io.ReadAll(src.r)
	return len(p), err
}

var debugLog *os.File

// Right: the global keeps the file for the life of the process.
func EnableDebug(path string) (err error) {
	if debugLog == nil {
		debugLog, err = os.Create(path)
	}
	return err
}

// Right: the caller's map takes the file.
func Track(open map[string]*os.File, path string) error {
	if open[path] != nil {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	open[path] = f
	return nil
}

// Right: the connection is either sent away or closed.
func Feed(l net.Listener, out chan<- net.Conn, stop <-chan struct{}) error {
	for {
		c, err := l.Accept()
		if err != nil {
			return err
		}
		select {
		case out <- c:
		case <-stop:
			return c.Close()
		}
	}
}

// Right: closes the connection it is given.
func echo(c net.Conn) {
	defer c.Close()
	io.Copy(c, c)
}

// Right: each connection moves to a goroutine that closes it.
func Serve(l net.Listener) error {
	for {
		c, err := l.Accept()
		if err != nil {
			return err
		}
		go echo(c)
	}
}

// Right: on failure the files opened so far are closed; on success the caller gets them.
func OpenAll(paths []string) ([]*os.File, error) {
	var files []*os.File
	for _, p := range paths {
		f, err := os.Open(p)
		if err != nil {
			for _, g := range files {
				g.Close()
			}
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

// Wrong: a later failure drops the files already in the slice.
func CreateAll(paths []string) ([]*os.File, error) {
	var files []*os.File
	for _, p := range paths {
		f, err := os.Create(p) // want leak
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

// Right: sends the file away when it returns nil, and leaves it with the caller otherwise.
func enqueue(q chan<- *os.File, f *os.File) error {
	select {
	case q <- f:
		return nil
	default:
		return errors.New("queue full")
	}
}

// Wrong: when the queue is full the file is still this function's to close.
func Submit(q chan<- *os.File, path string) error {
	f, err := os.Open(path) // want leak
	if err != nil {
		return err
	}
	return enqueue(q, f)
}
