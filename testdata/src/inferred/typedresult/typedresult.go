// Package typedresult gets an *http.Response or *sql.Rows from an interface method or a function value.
package typedresult

import (
	"context"
	"errors"
	"io"
	"net/http"

	"fixtures/inferred/typedresult/api"
)

// Wrong: the body is never closed.
func Healthy(ctx context.Context, c api.Caller) bool {
	resp, err := c.Call(ctx, "/health") // want leak
	if err != nil {
		return false
	}
	return resp.StatusCode == http.StatusOK
}

// Right: it is closed.
func HealthyClosed(ctx context.Context, c api.Caller) bool {
	resp, err := c.Call(ctx, "/health")
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	return resp.StatusCode == http.StatusOK
}

// Wrong: a bad status returns before the defer.
func Version(ctx context.Context, c api.Caller) ([]byte, error) {
	resp, err := c.Call(ctx, "/version") // want leak
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		return nil, errors.New(resp.Status)
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body)
}

// Right: the defer comes first.
func VersionClosed(ctx context.Context, c api.Caller) ([]byte, error) {
	resp, err := c.Call(ctx, "/version")
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, errors.New(resp.Status)
	}
	return io.ReadAll(resp.Body)
}

// Wrong: when there is a row, the rows keep their connection.
func Exists(s *api.Store, id int) (bool, error) {
	rows, err := s.Select("SELECT 1 FROM item WHERE id = ?", id) // want leak
	if err != nil {
		return false, err
	}
	return rows.Next(), nil
}

// Right: they are closed.
func ExistsClosed(s *api.Store, id int) (bool, error) {
	rows, err := s.Select("SELECT 1 FROM item WHERE id = ?", id)
	if err != nil {
		return false, err
	}
	defer rows.Close()
	return rows.Next(), nil
}
