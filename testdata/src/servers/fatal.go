package servers

import (
	"log"
	"net"
	"net/http"
)

// Right: the goroutine closes the listener before it ends the process.
func ServeOrDie(address string, h http.Handler) error {
	l, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	go func() { log.Fatal(http.Serve(l, h)) }()
	return nil
}

func serveForever(l net.Listener, h http.Handler) { log.Fatal(http.Serve(l, h)) }

// Right: so does one that is declared.
func ServeOrDieByName(address string, h http.Handler) error {
	l, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	go serveForever(l, h)
	return nil
}
