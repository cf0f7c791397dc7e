package std

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httputil"
)

func ChecksumTwice(w io.Writer) error {
	z := zlib.NewWriter(w)
	defer z.Close() // want double-release
	return z.Close()
}

func ChecksumTwiceUnseen() []byte {
	var buf bytes.Buffer
	z := zlib.NewWriter(&buf)
	defer z.Close()
	z.Close()
	return buf.Bytes()
}

func BoundaryTwiceReturned() (*http.Request, error) {
	body := &bytes.Buffer{}
	m := multipart.NewWriter(body)
	defer m.Close() // want double-release
	m.Close()
	return http.NewRequest("POST", "/", body)
}

func BoundaryTwiceUnseen() error {
	body := &bytes.Buffer{}
	m := multipart.NewWriter(body)
	defer m.Close()
	m.Close()
	req, err := http.NewRequest("POST", "/", body)
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", m.FormDataContentType())
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func LastChunkTwice(w io.Writer) error {
	chunks := httputil.NewChunkedWriter(w)
	defer chunks.Close() // want double-release
	return chunks.Close()
}

func EncoderTwice(w io.Writer) error {
	enc := base64.NewEncoder(base64.StdEncoding, w)
	defer enc.Close()
	return enc.Close()
}
