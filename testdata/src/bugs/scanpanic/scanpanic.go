// Package scanpanic: rows are closed after a scanning helper that can panic; the error check goes through a method.
package scanpanic

import (
	"context"
	"database/sql"
)

type Session struct {
	Conn *sql.DB
	Dest any
	Errs []error
}

func (s *Session) note(err error) error {
	if err != nil {
		s.Errs = append(s.Errs, err)
	}
	return err
}

func fill(rows *sql.Rows, s *Session) {
	for rows.Next() {
		var id int64
		if s.note(rows.Scan(&id)) == nil {
			ids := s.Dest.(*[]int64)
			*ids = append(*ids, id)
		}
	}
	s.note(rows.Err())
}

func (s *Session) Insert(ctx context.Context, query string) {
	rows, err := s.Conn.QueryContext(ctx, query) // want panic-leak
	if s.note(err) == nil {
		fill(rows, s)
		s.note(rows.Close())
	}
}

func (s *Session) Upsert(ctx context.Context, query string) {
	rows, err := s.Conn.QueryContext(ctx, query)
	if s.note(err) == nil {
		defer func() {
			s.note(rows.Close())
		}()
		fill(rows, s)
	}
}
