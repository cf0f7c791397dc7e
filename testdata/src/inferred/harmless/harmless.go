// Package harmless leaves unreleased what holds nothing, or is only lent. Nothing here may be reported.
package harmless

import (
	"io"
	"net"
	"os"

	"fixtures/inferred/harmless/mem"
)

// Right: Close does nothing.
func Text(s string) ([]byte, error) {
	b, err := mem.OpenBlob(s)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(b)
}

// Right: Close only drops memory, although another path calls it.
func Check(lines []string) error {
	d := mem.NewDraft()
	for _, line := range lines {
		if err := d.Add(line); err != nil {
			return err
		}
	}
	d.Close()
	return nil
}

// Right: the cache owns the file.
func Size(c *mem.Cache, name string) (int64, error) {
	f, err := c.Open(name)
	if err != nil {
		return 0, err
	}
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// Right: the getter lends the connection.
func Peer(l *mem.Link) string {
	conn := l.Conn()
	return conn.RemoteAddr().String()
}

// Right: the wrapper is made over the caller's connection, which the caller closes.
func Local(conn net.Conn) string {
	l := mem.NewLink(conn)
	return l.Conn().LocalAddr().String()
}

// Right: the body is a string.
func Status() (int, error) {
	resp, err := mem.Canned("ok")
	if err != nil {
		return 0, err
	}
	return resp.StatusCode, nil
}

// Right: only successes are timed.
func Remove(w io.Writer, name string) error {
	done := mem.Timed(w)
	if err := os.Remove(name); err != nil {
		return err
	}
	done()
	return nil
}
