// Package lineage has handles that end with a parent, and writers that others may flush.
package lineage

import (
	"bufio"
	"context"
	"database/sql"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"io"
	"mime/multipart"
	"net/textproto"
	"os"
	"time"
)

type key struct{}

// Right: the inner context ends with the outer.
func Nested(ctx context.Context, work func(context.Context)) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	inner, _ := context.WithTimeout(context.WithValue(ctx, key{}, 1), time.Second)
	work(inner)
}

// Wrong: the rows are closed as the function returns.
func Query(ctx context.Context, db *sql.DB) (*sql.Rows, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return db.QueryContext(ctx, "SELECT 1") // want use-after-release
}

// Wrong: a statement ends with its transaction.
func Late(tx *sql.Tx) error {
	stmt, err := tx.Prepare("DELETE FROM item")
	if err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	_, err = stmt.Exec() // want use-after-release
	return err
}

// Right: its caller only wants the name.
func touch(name string) *os.File {
	f, err := os.Create(name)
	if err != nil {
		return nil
	}
	defer f.Close()
	return f
}

func Touched() string { return touch("mark").Name() }

// Right: PrintfLine flushes.
func Line(w io.Writer) error { return textproto.NewWriter(bufio.NewWriter(w)).PrintfLine("hello") }

// Right: csv takes the buffer for its own.
func Record(w io.Writer) {
	cw := csv.NewWriter(bufio.NewWriter(w))
	cw.Write([]string{"a"})
	cw.Flush()
}

type encoder struct{ w *bufio.Writer }

func (e *encoder) finish() error { return e.w.Flush() }

// Right: the encoder flushes.
func Encode(w io.Writer) error {
	e := &encoder{bufio.NewWriter(w)}
	e.w.WriteByte(1)
	return e.finish()
}

// Right: nothing was written on the early return.
func Optional(w io.Writer, text string) error {
	bw := bufio.NewWriter(w)
	if text == "" {
		return nil
	}
	bw.WriteString(text)
	return bw.Flush()
}

// Wrong: the tokens stay in the buffer.
func Tokens(w io.Writer, start xml.StartElement) error {
	e := xml.NewEncoder(w)
	e.EncodeToken(start) // want leak
	return e.EncodeToken(start.End())
}

// Right.
func TokensFlushed(w io.Writer, start xml.StartElement) error {
	e := xml.NewEncoder(w)
	e.EncodeToken(start)
	e.EncodeToken(start.End())
	return e.Flush()
}

// Right: the encoder is its caller's.
func (key) MarshalXML(e *xml.Encoder, start xml.StartElement) error {
	e.EncodeToken(start)
	return e.EncodeToken(start.End())
}

// Wrong: an empty form's files stay on disk.
func Fields(r *multipart.Reader) (int, error) {
	form, err := r.ReadForm(1 << 20) // want leak
	if err != nil {
		return 0, err
	}
	if len(form.Value) == 0 {
		return 0, io.EOF
	}
	return len(form.Value), form.RemoveAll()
}

func closeInto(c io.Closer, err *error) { *err = errors.Join(*err, c.Close()) }

// Right: the early return is a failure, whatever the deferred call makes of its error.
func Rewrite(out io.WriteCloser, text string) (err error) {
	defer closeInto(out, &err)
	bw := bufio.NewWriter(out)
	if _, err = bw.WriteString(text); err != nil {
		return err
	}
	return bw.Flush()
}

// Right: nothing reads the pipe yet at the early return.
func Upload(send func(io.Reader) error, size int) error {
	r, w := io.Pipe()
	if size == 0 {
		return io.EOF
	}
	go w.Close()
	return send(r)
}

var errNew = errors.New("the file is new")

// Right: its caller takes that error for a success.
func create(name string) (*os.File, error) {
	f, err := os.Create(name)
	if err != nil {
		return nil, err
	}
	return f, errNew
}

func Create(name string) (*os.File, error) {
	f, err := create(name)
	if err == errNew {
		return f, nil
	}
	return nil, err
}

func Check(name string) error {
	_, err := create(name) // beyond leak
	return err
}

// Right: the encoder has written nothing at the early return.
func Serve(w io.Writer, requests <-chan string) error {
	bw := bufio.NewWriter(w)
	e := xml.NewEncoder(bw)
	for request := range requests {
		if err := e.Encode(request); err != nil {
			return err
		}
		bw.Flush()
	}
	return nil
}
