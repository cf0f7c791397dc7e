// Package servetls hands listeners to net/http. Serve always closes its listener;
// ServeTLS returns without closing it when the certificate cannot be loaded.
package servetls

import (
	"crypto/tls"
	"net"
	"net/http"
)

// Right: Serve closes the listener.
func Plain(srv *http.Server) error {
	l, err := net.Listen("tcp", srv.Addr)
	if err != nil {
		return err
	}
	return srv.Serve(l)
}

// Wrong: a bad certificate leaves the port bound.
func Secure(srv *http.Server, cert, key string) error {
	l, err := net.Listen("tcp", srv.Addr) // beyond
	if err != nil {
		return err
	}
	return srv.ServeTLS(l, cert, key)
}

// Right: a second Close is harmless.
func SecureClosed(srv *http.Server, cert, key string) error {
	l, err := net.Listen("tcp", srv.Addr)
	if err != nil {
		return err
	}
	defer l.Close()
	return srv.ServeTLS(l, cert, key)
}

// Wrong: it returns before Serve has the listener.
func Wrapped(srv *http.Server, cert, key string) error {
	l, err := net.Listen("tcp", srv.Addr) // want leak
	if err != nil {
		return err
	}
	pair, err := tls.LoadX509KeyPair(cert, key)
	if err != nil {
		return err
	}
	return srv.Serve(tls.NewListener(l, &tls.Config{Certificates: []tls.Certificate{pair}}))
}

// Right: Serve closes the wrapper, which closes the listener.
func WrappedLast(srv *http.Server, cert, key string) error {
	pair, err := tls.LoadX509KeyPair(cert, key)
	if err != nil {
		return err
	}
	l, err := net.Listen("tcp", srv.Addr)
	if err != nil {
		return err
	}
	return srv.Serve(tls.NewListener(l, &tls.Config{Certificates: []tls.Certificate{pair}}))
}
