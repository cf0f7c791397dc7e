package servers

import (
	"context"
	"database/sql"
	"io"
	"net"
	"net/http"
)

// A Doer stands for an http.Client.
type Doer interface {
	Do(*http.Request) (*http.Response, error)
}

func Status(d Doer, req *http.Request) (int, error) {
	resp, err := d.Do(req) // want leak
	if err != nil {
		return 0, err
	}
	return resp.StatusCode, nil
}

// A Querier stands for a database or a transaction.
type Querier interface {
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	PrepareContext(context.Context, string) (*sql.Stmt, error)
}

func Exists(ctx context.Context, q Querier) (bool, error) {
	rows, err := q.QueryContext(ctx, "select 1") // want leak
	if err != nil {
		return false, err
	}
	return rows.Next(), nil
}

// Right: a transaction's statement ends with it.
func Valid(ctx context.Context, q Querier, query string) error {
	_, err := q.PrepareContext(ctx, query)
	return err
}

// A Sink ends with Close or with Cancel.
type Sink interface {
	io.WriteCloser
	Sync() error
	Cancel() error
}

// Right.
func Save(create func() (Sink, error), data []byte) error {
	sink, err := create()
	if err != nil {
		return err
	}
	if _, err := sink.Write(data); err != nil {
		_ = sink.Cancel()
		return err
	}
	return sink.Close()
}

func SaveAndSync(create func() (Sink, error)) error {
	sink, err := create() // want leak
	if err != nil {
		return err
	}
	if err := sink.Sync(); err != nil {
		return err
	}
	return sink.Close()
}

// Right: a TCP listener has a TCP address.
func FreePort() (int, error) {
	l, err := net.Listen("tcp", "localhost:0")
	if err != nil {
		return 0, err
	}
	return l.Addr().(*net.TCPAddr).Port, l.Close()
}

// A Disk is a file system of which no rule speaks.
type Disk interface {
	OpenFile(name string) (io.ReadCloser, error)
	Journal() (io.ReadCloser, error)
	OpenedLast() (io.ReadCloser, error)
}

func ReadFile(d Disk, name string) ([]byte, error) {
	f, err := d.OpenFile(name) // want leak
	if err != nil {
		return nil, err
	}
	return io.ReadAll(f)
}

// Right: nothing says that these make a handle.
func ReadKept(d Disk) ([]byte, error) {
	journal, err := d.Journal()
	if err != nil {
		return nil, err
	}
	last, err := d.OpenedLast()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.MultiReader(journal, last))
}
