// Package statusswitch: one arm of a status switch hands the response to the caller; the others drop it.
package statusswitch

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
)

type Mirror struct {
	Client *http.Client
	Login  func(hint string) (string, error)
	ticket string
}

var errDenied = errors.New("access denied")

func (m *Mirror) send(target string) (*http.Response, error) {
	req, err := http.NewRequest(http.MethodGet, target, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("X-Ticket", m.ticket)
	return m.Client.Do(req)
}

func (m *Mirror) Get(target string) (*http.Response, error) {
	for range 2 {
		res, err := m.send(target) // want leak
		if err != nil {
			return nil, err
		}
		switch code := res.StatusCode; {
		case code == 401:
			if m.ticket, err = m.Login(res.Header.Get("X-Hint")); err != nil {
				return nil, err
			}
		case code == 404:
			return nil, fs.ErrNotExist
		case code >= 400:
			text, _ := io.ReadAll(res.Body)
			return nil, errors.New(string(text))
		default:
			return res, nil
		}
	}
	return nil, errDenied
}

func (m *Mirror) Pull(target string) (*http.Response, error) {
	for range 2 {
		res, err := m.send(target)
		if err != nil {
			return nil, err
		}
		switch code := res.StatusCode; {
		case code == 401:
			res.Body.Close()
			if m.ticket, err = m.Login(res.Header.Get("X-Hint")); err != nil {
				return nil, err
			}
		case code == 404:
			res.Body.Close()
			return nil, fs.ErrNotExist
		case code >= 400:
			defer res.Body.Close()
			text, _ := io.ReadAll(res.Body)
			return nil, errors.New(string(text))
		default:
			return res, nil
		}
	}
	return nil, errDenied
}
