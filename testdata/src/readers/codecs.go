package readers

import (
	"compress/gzip"
	"crypto/tls"
	"encoding/gob"
	"encoding/xml"
	"mime/multipart"
	"net"
	"os"
)

// Wrong: the decoder passes itself around, and still cannot close the file.
func DecodeGob(name string, v *[]int) error {
	f, err := os.Open(name) // want leak
	if err != nil {
		return err
	}
	return gob.NewDecoder(f).Decode(v)
}

func decodeXML(f *os.File, v *[]int) error { return xml.NewDecoder(f).Decode(v) }

// Wrong: nor can it in a helper.
func DecodeXML(name string, v *[]int) error {
	f, err := os.Open(name) // want leak
	if err != nil {
		return err
	}
	return decodeXML(f, v)
}

// Wrong: the compressor moves the file about inside itself, and leaves it open.
func Compress(name string, data []byte) error {
	f, err := os.Create(name) // want leak
	if err != nil {
		return err
	}
	z := gzip.NewWriter(f)
	z.Write(data)
	return z.Close()
}

// Wrong: a part points back to its reader, and that is all.
func FirstPart(name string) error {
	f, err := os.Open(name) // want leak
	if err != nil {
		return err
	}
	_, err = multipart.NewReader(f, "b").NextPart()
	return err
}

// Wrong: a handshake that fails leaves the connection open.
func Secure(address string, config *tls.Config) (net.Conn, error) {
	raw, err := net.Dial("tcp", address) // want leak
	if err != nil {
		return nil, err
	}
	conn := tls.Client(raw, config)
	if err := conn.Handshake(); err != nil {
		return nil, err
	}
	return conn, nil
}

// Right: closing the outer connection closes the inner one.
func SecureOrClose(address string, config *tls.Config) (net.Conn, error) {
	raw, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	conn := tls.Client(raw, config)
	if err := conn.Handshake(); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}
